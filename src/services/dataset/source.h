#pragma once

#include <string>
#include <string_view>

#include "services/dataset/tools.h"

// Changes to the text of a Python solution that its data set's own harness would make.
namespace proctor {

/// `code` behind `start`, except for its `from __future__` lines, which must stay first.
std::string with_start(std::string_view start, std::string_view code);

/// The statements of `imports` for the names that `code` mentions, on one line, or "". Importing
/// them all would take longer than most solutions run.
std::string needed_imports(const Imports& imports, std::string_view code);

}  // namespace proctor
