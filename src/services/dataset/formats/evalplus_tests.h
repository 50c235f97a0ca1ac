#pragma once

#include <string>

#include "core/judge/judge.h"
#include "services/dataset/problem.h"

// EvalPlus's tests as calls. Where a row has no answers, its reference gives them, once. Both
// throw InputError if the reference fails.
namespace proctor {

Tests reference_tests(Judge& judge, const Problem& problem, const ReferenceInputs& inputs);

/// From the tables that tools/evalplus_script.py read out of a generated script.
Tests evalplus_table_tests(Judge& judge, const Problem& problem, const Value& tables,
                           std::string digest);

/// How many of the first calls are the original data set's.
std::size_t base_case_count(const CallTests& tests);

}  // namespace proctor
