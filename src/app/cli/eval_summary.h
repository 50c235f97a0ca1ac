#pragma once

#include <string>
#include <vector>

#include "features/eval/groups.h"
#include "features/eval/tally.h"

namespace proctor::cli {

/// What `eval` prints at its end.
struct EvalSummary {
  const ProblemSet& problems;
  const Tally& tally;
  const Groups& groups;
  const std::vector<std::size_t>& ks;
  Seconds wall;

  Value document() const;
  /// `noun` is what was judged: "sample" or "reference".
  std::string text(std::string_view noun) const;
};

}  // namespace proctor::cli
