#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/judge/test_report.h"
#include "core/judge/trial.h"

// One run of a test program, from its start to its last event. The cases replace the verdict's.
namespace proctor {

/// What a run leaves to later ones.
struct Remainder {
  std::optional<std::string> obstacle;  ///< Why nothing could run sealed.
  std::vector<TestReport::Deferral> deferred;
  bool resumable = false;  ///< A case cut the run short, and those after it can run without it.
  bool has_namesakes = false;
};

/// `choice` is added to the driver's request: `only`, and the like.
Remainder run_shared(Trial& trial, const TestProgram& tests, const Value::Map& choice);
Remainder run_sealed(Trial& trial, const TestProgram& tests, const Value::Map& choice);

}  // namespace proctor
