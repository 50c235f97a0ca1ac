#pragma once

#include <optional>
#include <vector>

#include "features/review/rubric/config.h"
#include "features/review/rubric/rubric.h"

namespace proctor::review {

/// What one review has earned and lost so far. The rubric and the config must outlive it.
class Scorecard {
 public:
  struct Counts {
    std::int64_t matched = 0, duplicates = 0, false_positives = 0;
  };

  Scorecard(const Rubric& rubric, const Config& config) : rubric_(rubric), config_(config) {}

  /// Gives the counts for these findings alone.
  Counts add_findings(const std::vector<ReviewFinding>& findings);
  void add_patch(bool passed);
  /// The next hint for a defect that is still to be found. It is paid for even if there is none.
  std::string take_hint();
  /// Code without a defect pays only now, so that no earlier step tells that it has none.
  void close() { closed_ = true; }

  /// From -1 to 1.
  double score() const;
  /// The parts of the score. They do not say how many defects there are.
  Value::Map parts() const;

 private:
  struct Miss {
    std::int64_t line;
    Rubric::Reading reading;
  };

  bool is_guess(std::size_t defect, const Miss& claim) const;
  double findings_credit() const;
  double patch_bonus() const;
  double penalties() const;

  const Rubric& rubric_;
  const Config& config_;
  Rubric::DefectSet found_;
  Counts counts_;
  std::vector<Miss> misses_;
  std::vector<std::size_t> hints_given_;  ///< The defect of each.
  std::int64_t hints_ = 0;
  bool patch_passed_ = false, patch_failed_ = false, closed_ = false;
};

/// Without the noise of binary fractions, for replies.
double rounded(double score);

}  // namespace proctor::review
