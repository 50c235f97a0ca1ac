#pragma once

#include <string>
#include <string_view>

#include "services/dataset/tools.h"

// Changes to the text of a Python solution that its data set's own harness would make.
namespace proctor {

/// `code` behind `start`, except for its `from __future__` lines, which must stay first.
std::string with_start(std::string_view start, std::string_view code);

/// For `Format::source`: a completion behind its prompt. A chat model writes the whole function
/// again, and still gets the prompt's imports.
std::string continued_prompt(const Problem& problem, const Candidate& code);

/// Reads `entry_point`, and the Python of a `prompt` that a trainer may have wrapped in a request.
void read_prompt(const Value& row, Problem& problem);

/// For `Format::reference`: that Python, and the `canonical_solution` that continues it.
Candidate prompt_and_body(const Value& row);

/// The statements of `imports` for the names that `code` mentions, on one line, or "". Importing
/// them all would take longer than most solutions run.
std::string needed_imports(const Imports& imports, std::string_view code);

}  // namespace proctor
