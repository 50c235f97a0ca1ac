#include "features/review/rubric/scorecard.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace proctor::review {
namespace {

// Past these, a hit is luck: misses in all, other lines that got the same claim, and other claims
// that the same line got.
constexpr std::size_t most_misses = 8, most_other_lines = 1, most_other_claims = 2;
// How many other kinds of defect the unclear findings on one line may lean to without a fine.
constexpr std::size_t most_free_suggestions = 6;

// Findings alone leave this much of the patch bonus unearned, so a patch always adds something.
constexpr double reserved_for_patch = 0.25;

double weight(const Defect& defect) {
  switch (defect.severity) {
    case Severity::critical:
      return 3;
    case Severity::warning:
      return 2;
    case Severity::info:
      return 1;
  }
  return 0;
}

}  // namespace

double rounded(double score) { return std::round(score * 1e9) / 1e9 + 0.0; }

std::string_view name(FindingResult result) {
  constexpr std::string_view names[] = {"accepted", "duplicate", "not_understood",
                                        "false_positive"};
  return names[static_cast<std::size_t>(result)];
}

std::vector<FindingResult> Scorecard::add_findings(const std::vector<ReviewFinding>& findings) {
  std::vector<FindingResult> results(findings.size());
  // All misses are noted first, so that the order of the findings does not matter.
  std::vector<std::pair<std::size_t, Claim>> hits;
  for (std::size_t at = 0; at < findings.size(); ++at) {
    Claim claim{findings[at].line, rubric_.read(findings[at])};
    const Rubric::DefectSet named_here = claim.reading.named & rubric_.defects_on(claim.line);
    if (named_here.any()) {
      claim.reading.named = named_here;
      hits.emplace_back(at, claim);
    } else {
      results[at] = add_miss(claim);
    }
  }
  // A finding that fits one defect chooses before one that fits two.
  std::ranges::stable_sort(hits, {},
                           [](const auto& hit) { return hit.second.reading.named.count(); });
  for (const auto& [at, claim] : hits) results[at] = add_hit(claim);
  for (const FindingResult result : results) ++counts_[static_cast<std::size_t>(result)];
  return results;
}

FindingResult Scorecard::add_miss(const Claim& claim) {
  // A sound line is always fined, so a search for the faulty lines is paid for.
  if (claim.reading.may_be_right && !tries_kinds_in_turn(claim)) {
    return FindingResult::not_understood;
  }
  if (misses_.size() <= most_misses) misses_.push_back(claim);
  return FindingResult::false_positive;
}

bool Scorecard::tries_kinds_in_turn(const Claim& claim) {
  if (claim.reading.suggestion == nullptr) return false;
  std::set<const Kind*>& tried = suggestions_[claim.line];
  if (tried.size() < most_free_suggestions) tried.insert(claim.reading.suggestion);
  return !tried.contains(claim.reading.suggestion);
}

FindingResult Scorecard::add_hit(const Claim& claim) {
  for (std::size_t index = 0; index < rubric_.defects().size(); ++index) {
    if (!claim.reading.named[index] || found_[index] || is_guess(index, claim)) continue;
    found_[index] = true;
    return FindingResult::accepted;
  }
  return (claim.reading.named & found_).any() ? FindingResult::duplicate
                                              : FindingResult::false_positive;
}

std::int64_t Scorecard::count(FindingResult result) const {
  return counts_[static_cast<std::size_t>(result)];
}

bool Scorecard::is_guess(std::size_t defect, const Claim& claim) const {
  std::set<std::int64_t> other_lines;
  std::set<Word> other_claims;
  for (const Claim& miss : misses_) {
    if (miss.line == claim.line) {
      other_claims.insert(miss.reading.wording);
    } else if (miss.reading.named[defect] || miss.reading.wording == claim.reading.wording) {
      other_lines.insert(miss.line);
    }
  }
  return misses_.size() > most_misses || other_lines.size() > most_other_lines ||
         other_claims.size() > most_other_claims;
}

void Scorecard::add_patch(bool passed) { (passed ? patch_passed_ : patch_failed_) = true; }

std::string Scorecard::take_hint() {
  ++hints_;
  const std::vector<Defect>& defects = rubric_.defects();
  for (std::size_t index = 0; index < defects.size(); ++index) {
    const auto given = static_cast<std::size_t>(std::ranges::count(hints_given_, index));
    if (found_[index] || given == defects[index].hints.size()) continue;
    hints_given_.push_back(index);
    return defects[index].hints[given];
  }
  return "There is nothing more to point out.";
}

double Scorecard::findings_credit() const {
  const std::vector<Defect>& defects = rubric_.defects();
  if (defects.empty()) return closed_ && !patch_failed_ ? 1 : 0;
  double found = 0, all = 0;
  for (std::size_t index = 0; index < defects.size(); ++index) {
    all += weight(defects[index]);
    if (found_[index]) found += weight(defects[index]);
  }
  return found / all * (1 - reserved_for_patch * config_.patch_bonus_multiplier);
}

double Scorecard::patch_bonus() const {
  return patch_passed_ && !rubric_.defects().empty() ? config_.patch_bonus_multiplier : 0;
}

double Scorecard::penalties() const {
  return static_cast<double>(count(FindingResult::false_positive)) *
             config_.false_positive_penalty +
         static_cast<double>(count(FindingResult::duplicate)) * config_.duplicate_penalty +
         static_cast<double>(hints_) * config_.hint_penalty;
}

double Scorecard::score() const {
  return rounded(std::max(-1.0, std::min(1.0, findings_credit() + patch_bonus()) - penalties()));
}

Value::Map Scorecard::parts() const {
  return {{"matched_findings", count(FindingResult::accepted)},
          {"false_positives", count(FindingResult::false_positive)},
          {"duplicate_findings", count(FindingResult::duplicate)},
          {"hints_used", hints_},
          {"findings_credit", rounded(findings_credit())},
          {"patch_bonus", patch_bonus()},
          {"penalties", rounded(penalties())}};
}

}  // namespace proctor::review
