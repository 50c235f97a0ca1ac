#pragma once

#include <string>
#include <string_view>

#include "services/dataset/tools.h"

// Python solutions and tests, put together as their data sets' own harnesses would.
namespace proctor {

/// `code` behind `start`, except for its `from __future__` lines, which must stay first.
std::string with_start(std::string_view start, std::string_view code);

/// For `Problem::source`: a completion behind its prompt. A chat model writes the whole function
/// again, and still gets the prompt's imports.
std::string continued_prompt(const Problem& problem, const Candidate& code);

/// The Python of a row's `prompt`, which a trainer may have wrapped in a request; or empty.
std::string code_in_prompt(const Value& row);

/// Reads that and the `entry_point`, for a completion that continues it.
void read_prompt(const Value& row, Problem& problem);

/// For `Format::reference`: that Python, and the `canonical_solution` that continues it.
Candidate prompt_and_body(const Value& row);

/// Tests that run behind the solution, one after another. Throws InputError if there are none.
TestScript script_of(const std::vector<std::string>& assertions);

/// Tests that import the solution.
TestProgram test_file(std::string text);

/// The statements of `imports` for the names that `code` mentions, on one line, or "". Importing
/// them all would take longer than most solutions run.
std::string needed_imports(const Imports& imports, std::string_view code);

}  // namespace proctor
