#pragma once

#include <string>
#include <vector>

#include "core/value/value.h"
#include "features/eval/statistics.h"

namespace proctor {

/// Two files of results, held against each other on the problems that both have judged.
struct RunComparison {
  struct Side {
    std::string path;
    std::size_t samples = 0, judge_errors = 0;
    std::size_t unpaired = 0;  ///< Problems that only this file has judged. They count nowhere.
    Estimate pass_at_1;
    std::vector<std::string> only_solves;  ///< Some sample of its passes, and none of the other's.
  };

  Side a, b;
  std::size_t problems = 0;
  Estimate difference;  ///< B's pass@1 less A's.

  /// "B is better", "A is better", or that chance may explain the difference.
  std::string conclusion() const;
};

/// A result needs only its problem's id and `passed`. Throws InputError.
RunComparison compare_runs(const std::string& a, const std::string& b);

Value to_json(const RunComparison& comparison);

}  // namespace proctor
