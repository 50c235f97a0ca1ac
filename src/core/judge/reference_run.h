#pragma once

#include <string>
#include <vector>

#include "core/judge/trial.h"

namespace proctor {

/// The cases that the tests' reference fails sealed and passes shared. The answer is remembered.
std::vector<std::string> cases_needing_one_process(const Trial& trial, const TestProgram& tests,
                                                   const Value::Map& choice);

}  // namespace proctor
