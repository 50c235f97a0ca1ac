#pragma once

#include "core/judge/trial.h"

namespace proctor {

/// Compiles once, and starts a fresh process for each case.
void run_io(Trial& trial, const IoTests& tests);

/// Stops a program whose supervisor gave `event`, and says how it failed, whatever it printed.
std::optional<Failure> failure_of_program(Trial& trial, sandbox::Process& process,
                                          const sandbox::Supervisor& supervisor,
                                          sandbox::Supervisor::Event event);

}  // namespace proctor
