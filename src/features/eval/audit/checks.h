#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "services/dataset/prepared.h"

namespace proctor {

/// A reason not to trust a problem.
struct ProblemFlaw {
  enum class Kind { reference_fails, flaky, not_sealed, trivial_passes, mutant_survives };
  Kind kind;
  std::string detail;
};

std::string_view name(ProblemFlaw::Kind kind);

struct ProblemAudit {
  std::vector<ProblemFlaw> findings;  ///< At most one of each kind.
  bool has_reference = false;
  std::size_t mutants = 0;
  std::size_t survivors = 0;  ///< With those that may behave just as the reference does.
};

ProblemAudit audit_problem(Judge& judge, const PreparedProblem& problem, RunSettings settings);

}  // namespace proctor
