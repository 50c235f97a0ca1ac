#pragma once

#include "services/dataset/problem.h"

// The data sets that come from programming contests. Each fills in the statement, the entry point
// and the tests, and throws InputError or ValueError for a malformed row.
namespace proctor {

/// APPS and TACO.
void read_apps_tests(const Value& row, Problem& problem);

void read_livecodebench_tests(const Value& row, Problem& problem);

/// Undoes what JSON does to a map whose keys are all integers. Any other value stays as it is.
Value with_integer_keys(const Value& value);

}  // namespace proctor
