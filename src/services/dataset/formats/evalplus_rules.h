#pragma once

#include <string>

#include "core/judge/tests.h"
#include "services/dataset/problem.h"

namespace proctor {

/// How EvalPlus compares results. docs/formats.md lists the rules.
class EvalPlusRules {
 public:
  /// For one group of the problem's inputs, whose calls must then be made in order.
  /// `as_sets` compares as sets whatever the function is called.
  EvalPlusRules(const Problem& problem, std::string function, double tolerance, bool as_sets);

  const std::string& function() const { return function_; }

  CallTests::Call call(std::string name, const Value::List& arguments, const Value& answer);

  enum class Special { none, as_sets, not_none, anything, or_zero, or_pyramid, or_padded, root };

 private:
  std::string function_;
  double tolerance_;
  Special special_ = Special::none;
};

}  // namespace proctor
