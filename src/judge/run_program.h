#pragma once

#include "judge/trial.h"

namespace proctor {

void run_shared(Trial& trial, const TestProgram& tests);

/// Gives the reason, with nothing judged, if the test file cannot be sealed.
std::optional<std::string> run_sealed(Trial& trial, const TestProgram& tests);

}  // namespace proctor
