#include "features/review/rubric/scorecard.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace proctor::review {
namespace {

// Past these, a hit is luck: misses in all, other lines that got the same claim, and other claims
// that the same line got.
constexpr std::size_t most_misses = 8, most_other_lines = 1, most_other_claims = 2;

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

Scorecard::Counts Scorecard::add_findings(const std::vector<ReviewFinding>& findings) {
  const std::vector<Defect>& defects = rubric_.defects();
  Counts counts;
  // All misses are noted first, so that the order of the findings does not matter.
  std::vector<Miss> hits;
  for (const ReviewFinding& finding : findings) {
    const Miss claim{finding.line, rubric_.read(finding)};
    Miss hit = claim;
    for (std::size_t index = 0; index < defects.size(); ++index) {
      if (!defects[index].covers(finding.line)) hit.reading.named[index] = false;
    }
    if (hit.reading.named.any()) {
      hits.push_back(hit);
      continue;
    }
    ++counts.false_positives;
    if (misses_.size() <= most_misses) misses_.push_back(claim);
  }
  // A finding that fits one defect chooses before one that fits two.
  std::ranges::stable_sort(hits, {}, [](const Miss& hit) { return hit.reading.named.count(); });
  for (const Miss& hit : hits) {
    const Rubric::DefectSet fresh = hit.reading.named & ~found_;
    std::size_t index = 0;
    while (index < defects.size() && (!fresh[index] || is_guess(index, hit))) ++index;
    if (index < defects.size()) {
      found_[index] = true;
      ++counts.matched;
    } else {
      ++((hit.reading.named & found_).any() ? counts.duplicates : counts.false_positives);
    }
  }
  counts_.matched += counts.matched;
  counts_.duplicates += counts.duplicates;
  counts_.false_positives += counts.false_positives;
  return counts;
}

bool Scorecard::is_guess(std::size_t defect, const Miss& claim) const {
  std::set<std::int64_t> other_lines;
  std::set<Word> other_claims;
  for (const Miss& miss : misses_) {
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
  return static_cast<double>(counts_.false_positives) * config_.false_positive_penalty +
         static_cast<double>(counts_.duplicates) * config_.duplicate_penalty +
         static_cast<double>(hints_) * config_.hint_penalty;
}

double Scorecard::score() const {
  return rounded(std::max(-1.0, std::min(1.0, findings_credit() + patch_bonus()) - penalties()));
}

Value::Map Scorecard::parts() const {
  return {{"matched_findings", counts_.matched},
          {"false_positives", counts_.false_positives},
          {"duplicate_findings", counts_.duplicates},
          {"hints_used", hints_},
          {"findings_credit", rounded(findings_credit())},
          {"patch_bonus", patch_bonus()},
          {"penalties", rounded(penalties())}};
}

}  // namespace proctor::review
