#include "features/review/rubric/rubric.h"

#include <algorithm>

#include "core/base/text.h"
#include "features/review/rubric/mentions.h"
#include "features/review/rubric/topics.h"

namespace proctor::review {
namespace {

constexpr std::size_t longest_finding = 4000;
constexpr std::size_t shortest_quotation = 8;

// What it costs a text to speak of another kind of defect, and how much of that it may do.
constexpr int other_family_named = 4, same_family_named = 2, described = 1;
constexpr int most_digression = 10;

bool says_any(const Text& text, const Phrases& phrases, const WordSet& given = WordSet::none) {
  return std::ranges::any_of(phrases, [&](const Phrase& one) { return text.says(one, given); });
}

bool describes(const Text& text, const Terms& terms, const WordSet& given) {
  Mention mention;
  unsigned bit = 1;
  for (const Phrases* group : {&terms.cause, &terms.effect, &terms.remedy}) {
    if (says_any(text, *group)) {
      mention.groups |= bit;
      mention.in_own_words = mention.in_own_words || says_any(text, *group, given);
    }
    bit *= 2;
  }
  return mention.described();
}

bool names(const Text& text, const Defect& defect) {
  return says_any(text, defect.terms.names, defect.given) ||
         describes(text, defect.terms, defect.given) ||
         is_about(text, defect.topic, defect.kind, defect.given);
}

bool hedges(const Text& text, const Defect& defect) {
  const auto said = [&](const Phrase& rival) { return text.says(rival); };
  if (std::ranges::count_if(defect.terms.rivals, said) >= 3) return true;
  if (says_any(text, defect.terms.contradictions)) return true;
  int digression = 0;
  const std::vector<Mention> mentions = mentions_in(text, defect.given);
  for (std::size_t index = 0; index < mentions.size(); ++index) {
    const Kind& kind = Vocabulary::built_in().kinds()[index];
    if (&kind == defect.kind) continue;
    const bool related = defect.kind != nullptr && kind.family == defect.kind->family;
    if (mentions[index].named) {
      digression += related ? same_family_named : other_family_named;
    } else if (!related && mentions[index].described()) {
      digression += described;
    }
  }
  return digression > most_digression;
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
  Reading reading{};
  if (finding.title.size() + finding.rationale.size() + finding.recommendation.size() >
      longest_finding) {
    return reading;
  }
  const std::string own = own_text(finding);
  for (const std::string_view token : tokens_of(own)) {
    const Word word = word_of(token);
    if (token[0] >= 'a' && !code_words_.has(word)) reading.wording = reading.wording * 31 + word;
  }
  const Text text(own);
  reading.is_plain = std::ranges::any_of(mentions_in(text, code_words_), &Mention::named);
  for (std::size_t index = 0; index < defects_.size(); ++index) {
    const Defect& defect = defects_[index];
    reading.named[index] = names(text, defect) && !hedges(text, defect);
  }
  if (reading.named.any() && (is_word_list(own, code_words_) || denies(finding)))
    reading.named.reset();
  return reading;
}

}  // namespace proctor::review
