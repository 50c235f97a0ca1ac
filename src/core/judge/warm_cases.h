#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/judge/trial.h"

namespace proctor {

/// Runs small input-and-output cases one after another in one process, for a driver that offers to
/// (`repeatable` in its request) because its runtime is slow to start. Only a case that ends well
/// and soon is taken from here. Any other is for the caller to run in a process of its own.
class WarmCases {
 public:
  WarmCases(Trial& trial, const Program& program, std::size_t case_count);

  /// What the program printed; or nothing, and then its box is free.
  std::optional<std::string> output(std::string_view input);

  /// Frees the box, and adds the process's usage to the verdict.
  void finish();

 private:
  std::optional<std::string> ask(std::string_view input);

  Trial& trial_;
  const Program& program_;
  int starts_left_ = 0;
  std::optional<sandbox::Process> process_;
};

}  // namespace proctor
