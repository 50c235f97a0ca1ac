#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/units.h"

namespace proctor {

struct CommandResult {
  bool succeeded = false;
  std::string output, errors;
};

/// Runs a trusted program outside any sandbox, as the user would, and waits for it. For asking a
/// toolchain about itself; never for anything that a submission can influence. Past `limit` it
/// is killed, which is a JudgeError.
CommandResult run_command(const std::vector<std::string>& command, std::string_view input = {},
                          std::optional<Seconds> limit = {});

/// For `execve`: pointers into `texts`, then a null one.
std::vector<char*> c_strings(const std::vector<std::string>& texts);

}  // namespace proctor
