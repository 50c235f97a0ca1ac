#pragma once

#include "core/judge/trial.h"

namespace proctor {

/// Judges a test file whose tests only compare calls with literals, without a process for the
/// tests. False where the file must run after all; the trial's verdict is then to be discarded.
bool run_literal_file(Trial& trial, const TestProgram& tests);

}  // namespace proctor
