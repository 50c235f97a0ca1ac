#pragma once

#include <string_view>

#include "features/review/rubric/action.h"

namespace proctor::static_review {

/// The rules that ruff is asked for, and those among them that mostly flag sound code.
constexpr const char* selected_rules = "S,B,BLE,F,E711,E722,E9,PLE,PERF,ASYNC,SIM115";
constexpr const char* ignored_rules = "S101,S603,S607,B905,PERF203";

struct RuleClass {
  std::string_view prefix;
  review::Category category;
  review::Severity severity;
  std::string_view remedy;  ///< Empty where ruff's own will do.
};

/// By the longest prefix of a code such as "S307".
const RuleClass& class_of(std::string_view code);

}  // namespace proctor::static_review
