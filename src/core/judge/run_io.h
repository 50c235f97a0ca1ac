#pragma once

#include "core/judge/trial.h"

namespace proctor {

/// Compiles once, and starts a fresh process for each case.
void run_io(Trial& trial, const IoTests& tests);

}  // namespace proctor
