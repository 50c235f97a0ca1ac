#pragma once

#include <functional>
#include <string>
#include <vector>

#include "features/eval/audit/checks.h"
#include "services/dataset/problem_set.h"

namespace proctor {

struct AuditOptions {
  std::size_t jobs = 1;
  RunSettings settings;
  PrepareOptions preparation;
  /// Called a few times a second on the caller's thread, with the number of problems done.
  std::function<void(std::size_t)> on_progress;
};

struct AuditResult {
  ProblemAudit audit;
  std::string judge_error;  ///< Why the problem could not be audited, through no fault of its own.
};

/// A result for each problem of the set, in its order.
std::vector<AuditResult> audit_problems(Judge& judge, const ProblemSet& problems,
                                        const AuditOptions& options);

}  // namespace proctor
