#include "features/review/rubric/rubric.h"

#include <algorithm>

#include "core/base/text.h"

namespace proctor::review {
namespace {

constexpr std::size_t longest_finding = 4000;
constexpr std::size_t shortest_quotation = 8;

constexpr double quoted_weight = 0.6;

// Amounts of evidence; see classifier.h. A finding's line already speaks for the defect that is on
// it, so the text may fit a rival a little better.
constexpr double least_own = 0.6, least_unprompted = 0.3, least_share_of_rival = 0.9;
// One fitting word among many that fit nothing only names the line's subject.
constexpr double least_share_of_unexplained = 0.2, enough_for_any_length = 1.25;
// A text that speaks of three kinds of defect is a guess. Exact terms do not add to the evidence,
// so a text that has them is held to a fixed amount.
constexpr double least_digression = 1.2, digression_share = 0.45, digression_from_terms = 2.5;
constexpr double least_to_be_plain = 1.5, plain_share = 0.3;

bool blames_culprit(const Text& text, const Clues& clues, const Kind* kind) {
  return kind != nullptr && std::ranges::any_of(clues, &Clue::is_own) &&
         std::ranges::any_of(kind->culprits.words(), [&](Word word) { return text.has(word); });
}

bool fits(const Text& text, const Clues& clues, const Evidence& evidence, const Profile& profile) {
  if (evidence.own < std::max(least_own, least_share_of_rival * evidence.rival)) return false;
  const double needed =
      std::min(enough_for_any_length, least_share_of_unexplained * evidence.unexplained);
  return (evidence.unprompted >= least_unprompted &&
          evidence.own >= std::max(evidence.vague, needed)) ||
         blames_culprit(text, clues, profile.kind);
}

bool names(const Text& text, const Clues& clues, const Evidence& evidence, const Defect& defect) {
  double most_digression = std::max(least_digression, digression_share * evidence.own);
  if (defect.terms.are_met_by(text, defect.given)) {
    most_digression = std::max(most_digression, digression_from_terms);
  } else if (!fits(text, clues, evidence, defect.profile) || says_any(text, defect.terms.rivals)) {
    return false;
  }
  return !defect.terms.take_for_a_guess(text) &&
         Classifier::built_in().digression(clues, defect.profile) < most_digression;
}

bool plainly_means_another(const Text& text, const Evidence& evidence, const Defect& defect) {
  // A planted change can have the symptoms of any kind, so only a wrong correction is plain.
  if (!defect.correction.empty()) {
    return says_any(text, defect.terms.rivals) || defect.terms.take_for_a_guess(text);
  }
  return evidence.rival >= std::max(least_to_be_plain, evidence.vague) &&
         evidence.own < plain_share * evidence.rival;
}

// "eval is safe here" has the words of a finding, and says the opposite.
bool denies(const ReviewFinding& finding) {
  static const WordSet contrasts(
      "but however only until unless although though yet whereas if when instead except "
      "assume look seem appear because so which");
  const std::string claim = lower(cat(finding.title, " . ", finding.rationale));
  for (const std::string_view denial :
       {"is safe here", "is fine", "is harmless", "perfectly safe", "completely safe", "no issue",
        "no problem", "no defect", "no bug", "no risk", "no vulnerab", "nothing wrong",
        "nothing to fix", "not a problem", "not an issue", "not a bug", "not vulnerable"}) {
    if (!contains(claim, denial)) continue;
    return std::ranges::none_of(Text(claim).words(), [](Word word) { return contrasts.has(word); });
  }
  return false;
}

}  // namespace

Rubric::Rubric(std::string_view code, std::vector<Defect> defects)
    : defects_(std::move(defects)), code_words_(code) {
  for (const std::string_view line : split(code, '\n')) {
    if (trim(line).size() >= shortest_quotation) shown_.push_back(lower(trim(line)));
  }
  for (const Defect& defect : defects_) {
    std::erase(shown_, lower(trim(defect.correction)));
    for (const std::string& hint : defect.hints) {
      if (hint.size() >= shortest_quotation) shown_.push_back(lower(hint));
    }
  }
}

Rubric::DefectSet Rubric::defects_on(std::int64_t line) const {
  DefectSet found;
  for (std::size_t index = 0; index < defects_.size(); ++index) {
    found[index] = std::ranges::count(defects_[index].lines, line) > 0;
  }
  return found;
}

std::string Rubric::own_text(const ReviewFinding& finding) const {
  // A text that fills every field counts once.
  std::string text = finding.title;
  for (const std::string* field : {&finding.rationale, &finding.recommendation}) {
    if (!contains(text, *field)) text += cat(" . ", *field);
  }
  text = lower(text);
  for (const std::string& shown : shown_) {
    for (std::size_t at = 0; (at = text.find(shown, at)) != std::string::npos;) {
      text.replace(at, shown.size(), " ");
    }
  }
  return text;
}

Rubric::Reading Rubric::read(const ReviewFinding& finding) const {
  const DefectSet here = defects_on(finding.line);
  Reading reading{};
  if (finding.title.size() + finding.rationale.size() + finding.recommendation.size() >
      longest_finding) {
    reading.may_be_right = here.any();
    return reading;
  }
  const std::string own = own_text(finding);
  for (const std::string_view token : tokens_of(own)) {
    const Word word = word_of(token);
    if (token[0] < 'a' || code_words_.has(word)) continue;
    reading.wording = followed_by(reading.wording, word);
  }
  const Text text(own);
  for (std::size_t index = 0; index < defects_.size(); ++index) {
    const Defect& defect = defects_[index];
    const Clues clues = clues_in(text, defect.given, quoted_weight);
    const Evidence evidence = Classifier::built_in().weigh(clues, defect.profile);
    reading.named[index] = names(text, clues, evidence, defect);
    if (!here[index]) continue;
    if (!plainly_means_another(text, evidence, defect)) reading.may_be_right = true;
    if (evidence.rival >= std::max({least_own, evidence.vague, evidence.own})) {
      reading.suggestion = evidence.rival_kind;
    }
  }
  if (reading.named.any() && (is_word_list(own, code_words_) || denies(finding))) {
    reading.named.reset();
  }
  return reading;
}

}  // namespace proctor::review
