#pragma once

#include <string>
#include <string_view>

#include "core/base/digest.h"
#include "features/eval/statistics.h"

// What the HTML reports have in common. Every text that is passed in is markup, except a title.
namespace proctor::report {

/// The frame of a report: one file, which may load nothing and runs only its own script.
class Page {
 public:
  /// Up to and with the heading. `command` is the one that wrote the report.
  std::string opening(std::string_view command, std::string_view title) const;
  std::string closing(bool with_script) const;

 private:
  std::string nonce_ = random_token();
};

/// A large number, with a label above it and a remark below.
std::string figure(std::string_view label, std::string_view value, std::string_view remark = {});

/// "0.6120 to 0.7480".
std::string range_of(const Estimate& estimate);

}  // namespace proctor::report
