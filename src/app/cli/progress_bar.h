#pragma once

#include <string>
#include <string_view>

#include "core/base/units.h"

namespace proctor::cli {

/// One line on standard error that is drawn over, and wiped at the end. It shows nothing unless
/// that is a terminal.
class ProgressBar {
 public:
  explicit ProgressBar(std::size_t total);
  ProgressBar(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  /// `done` includes `free`, the steps that took no time and say nothing of the rate.
  void draw(std::size_t done, std::string_view note = "", std::size_t free = 0);
  void clear();

 private:
  std::size_t total_;
  bool on_terminal_, drawn_ = false;
  Clock::time_point start_ = Clock::now();
};

}  // namespace proctor::cli
