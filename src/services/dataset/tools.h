#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/judge/judge.h"
#include "services/dataset/problem.h"

// What preparation asks of Python, in the sandbox. Results are cached by their content.
namespace proctor {

/// For each name, the statement that imports it.
using Imports = std::map<std::string, std::string, std::less<>>;

Imports imports_from(const Value& statements);

/// What tools/analyse.py says of each problem, in one call for all that are not cached; null for
/// one that has no test script.
std::vector<Value> analyse_scripts(Judge& judge, std::span<const Problem> problems);

/// The names that the harness of APPS or LiveCodeBench imports before a solution.
Imports implicit_imports(Judge& judge, Format format);

/// What the problem's reference returns for each list of arguments, as a frame each. The frame is
/// empty for an answer past the limits of a value. Throws InputError if the reference fails.
std::string reference_answers(Judge& judge, const Problem& problem, const std::string& function,
                              const Value::List& calls);

}  // namespace proctor
