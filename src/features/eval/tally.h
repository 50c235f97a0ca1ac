#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "features/eval/outcome.h"

namespace proctor {

/// The chance that at least one of `k` samples passes, drawn from `judged` of which `passed` do.
double pass_at_k(std::size_t judged, std::size_t passed, std::size_t k);

/// The counts of a batch so far. A judge error counts only as that.
struct Tally {
  struct OfProblem {
    std::size_t samples = 0, judged = 0, passed = 0;
  };

  void add(std::size_t problem, const Outcome& outcome);
  void add_note(const std::string& note);

  /// The mean over the problems that have a judged sample. Nothing where one has fewer than `k`,
  /// since no estimate is unbiased then.
  std::optional<double> pass_at(std::size_t k) const;

  std::size_t problems_without_samples() const;

  std::vector<OfProblem> problems;  ///< For each in the set.
  std::size_t samples = 0, passed = 0, sealed = 0, judge_errors = 0;
  std::map<Status, std::size_t> statuses;
  std::vector<std::string> first_errors, first_notes;  ///< A few of each, all different.
};

}  // namespace proctor
