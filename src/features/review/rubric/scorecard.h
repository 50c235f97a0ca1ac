#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "features/review/rubric/config.h"
#include "features/review/rubric/rubric.h"

namespace proctor::review {

enum class FindingResult { accepted, duplicate, not_understood, false_positive };

std::string_view name(FindingResult result);

/// What one review has earned and lost so far. The rubric and the config must outlive it.
class Scorecard {
 public:
  Scorecard(const Rubric& rubric, const Config& config) : rubric_(rubric), config_(config) {}

  /// Gives the result of each finding, in order.
  std::vector<FindingResult> add_findings(const std::vector<ReviewFinding>& findings);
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
  struct Claim {
    std::int64_t line;
    Rubric::Reading reading;
  };

  FindingResult add_miss(const Claim& claim);
  bool tries_kinds_in_turn(const Claim& claim);
  FindingResult add_hit(const Claim& claim);
  bool is_guess(std::size_t defect, const Claim& claim) const;
  std::int64_t count(FindingResult result) const;
  double findings_credit() const;
  double patch_bonus() const;
  double penalties() const;

  const Rubric& rubric_;
  const Config& config_;
  Rubric::DefectSet found_;
  std::array<std::int64_t, 4> counts_{};  ///< By result.
  std::vector<Claim> misses_;
  std::map<std::int64_t, std::set<const Kind*>> suggestions_;  ///< By line.
  std::vector<std::size_t> hints_given_;                       ///< The defect of each.
  std::int64_t hints_ = 0;
  bool patch_passed_ = false, patch_failed_ = false, closed_ = false;
};

/// Without the noise of binary fractions, for replies.
double rounded(double score);

}  // namespace proctor::review
