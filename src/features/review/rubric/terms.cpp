#include "features/review/rubric/terms.h"

#include <algorithm>
#include <utility>

namespace proctor::review {

bool says_any(const Text& text, const Phrases& phrases, const WordSet& given) {
  return std::ranges::any_of(phrases, [&](const Phrase& one) { return text.says(one, given); });
}

bool Terms::are_met_by(const Text& text, const WordSet& given) const {
  int groups = 0;
  bool in_own_words = false;
  for (const Phrases* group : {&cause, &effect, &remedy}) {
    if (!says_any(text, *group)) continue;
    ++groups;
    in_own_words = in_own_words || says_any(text, *group, given);
  }
  return (groups >= 2 && in_own_words) || says_any(text, names, given);
}

bool Terms::take_for_a_guess(const Text& text) const {
  const auto said = [&](const Phrase& rival) { return text.says(rival); };
  return std::ranges::count_if(rivals, said) >= 3 || says_any(text, contradictions);
}

WordSet Terms::words() const {
  std::vector<Word> all;
  for (const Phrases* group : {&names, &cause, &effect, &remedy, &about}) {
    for (const Phrase& phrase : *group) {
      for (const auto& choices : phrase.parts)
        all.insert(all.end(), choices.begin(), choices.end());
    }
  }
  return WordSet(std::move(all));
}

}  // namespace proctor::review
