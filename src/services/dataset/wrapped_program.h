#pragma once

#include <string>

#include "services/dataset/problem.h"

namespace proctor {

/// The harnesses of APPS and LiveCodeBench run a Python program as the body of a function, so it
/// may have a `return` at its top, or a `nonlocal` for a top-level name. Only such a program is
/// made a function here: any other keeps its `global`s and its line numbers.
std::string wrapped_if_needed(const std::string& program);

/// For `Problem::source`: that, for a candidate in Python.
std::string contest_program(const Problem& problem, const Candidate& code);

}  // namespace proctor
