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

/// The names that the rows of `Problem::implicit_imports` stand for.
Imports implicit_imports(Judge& judge, const std::vector<std::string>& rows);

/// `content`, with all else on which a result from Python depends.
std::string cache_key(Judge& judge, std::string_view content);

}  // namespace proctor
