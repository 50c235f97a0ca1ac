#pragma once

#include "core/judge/trial.h"

namespace proctor {

/// Runs sealed what the tests allow, and the rest shared afterwards. Each case of the verdict says
/// which it was.
void run_program(Trial& trial, const ProgramTests& tests);

}  // namespace proctor
