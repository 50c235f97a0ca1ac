#include "features/review/rubric/mentions.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace proctor::review {
namespace {

constexpr unsigned names_group = 0;

struct Entry {
  const Phrase* phrase;
  std::size_t kind;
  unsigned group;
};

using Index = std::unordered_map<Word, std::vector<Entry>>;

std::vector<Entry> all_entries() {
  std::vector<Entry> entries;
  const std::vector<Kind>& kinds = Vocabulary::built_in().kinds();
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    const Terms& terms = kinds[kind].terms;
    for (const auto& [phrases, group] : {std::pair{&terms.names, names_group},
                                         {&terms.cause, 1},
                                         {&terms.effect, 2},
                                         {&terms.remedy, 4}}) {
      for (const Phrase& phrase : *phrases) entries.push_back({&phrase, kind, group});
    }
  }
  return entries;
}

// Each phrase under the choices for its rarest place, since a text must have one of them.
Index make_index() {
  const std::vector<Entry> entries = all_entries();
  std::unordered_map<Word, std::size_t> uses;
  for (const Entry& entry : entries) {
    for (const auto& choices : entry.phrase->parts) {
      for (const Word word : choices) ++uses[word];
    }
  }
  const auto commonness = [&](const std::vector<Word>& choices) {
    std::size_t total = 0;
    for (const Word word : choices) total += uses[word];
    return total;
  };
  Index index;
  for (const Entry& entry : entries) {
    for (const Word word : *std::ranges::min_element(entry.phrase->parts, {}, commonness)) {
      index[word].push_back(entry);
    }
  }
  return index;
}

}  // namespace

bool Mention::described() const { return std::popcount(groups) >= 2 && in_own_words; }

std::vector<Mention> mentions_in(const Text& text, const WordSet& given) {
  static const Index index = make_index();
  std::vector<Mention> mentions(Vocabulary::built_in().kinds().size());
  for (const Word word : text.distinct_words()) {
    const auto found = index.find(word);
    if (found == index.end()) continue;
    for (const Entry& entry : found->second) {
      if (!text.says(*entry.phrase)) continue;
      Mention& mention = mentions[entry.kind];
      mention.groups |= entry.group;
      bool& own = entry.group == names_group ? mention.named : mention.in_own_words;
      own = own || text.says(*entry.phrase, given);
    }
  }
  return mentions;
}

}  // namespace proctor::review
