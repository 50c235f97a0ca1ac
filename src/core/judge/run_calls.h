#pragma once

#include "core/judge/trial.h"

namespace proctor {

void run_calls(Trial& trial, const CallTests& tests);

/// Runs calls that stand for a test program. False if a result was not plain data: then only the
/// program can judge it.
bool run_literal_calls(Trial& trial, const CallTests& tests);

}  // namespace proctor
