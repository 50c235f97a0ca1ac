#include "features/review/rubric/topics.h"

#include <algorithm>
#include <unordered_map>

namespace proctor::review {
namespace {

constexpr int least_own_words = 3;
constexpr double least_weight = 0.9, least_share_of_best = 0.8;

using KindsByWord = std::unordered_map<Word, std::vector<std::size_t>>;

void make_distinct(std::vector<Word>& words) {
  std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());
}

KindsByWord index_kinds() {
  KindsByWord index;
  const std::vector<Kind>& kinds = Vocabulary::built_in().kinds();
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    for (const Word word : topic_of(kinds[kind].terms)) index[word].push_back(kind);
  }
  return index;
}

}  // namespace

std::vector<Word> topic_of(const Terms& terms) {
  std::vector<Word> words;
  for (const Phrases* group :
       {&terms.names, &terms.cause, &terms.effect, &terms.remedy, &terms.about}) {
    for (const Phrase& phrase : *group) {
      for (const auto& choices : phrase.parts) {
        words.insert(words.end(), choices.begin(), choices.end());
      }
    }
  }
  make_distinct(words);
  return words;
}

bool is_about(const Text& text, const WordSet& topic, const Kind* own, const WordSet& given) {
  static const KindsByWord kinds_by_word = index_kinds();
  const std::vector<Kind>& kinds = Vocabulary::built_in().kinds();
  static const Word full_stop = word_of(".");

  std::vector<double> others(kinds.size());
  double total = 0;
  int own_words = 0;
  for (const Word word : text.distinct_words()) {
    if (is_small_word(word) || word == full_stop) continue;
    const auto found = kinds_by_word.find(word);
    const bool known = found != kinds_by_word.end();
    const double weight = known ? 1 / static_cast<double>(found->second.size()) : 0.5;
    if (topic.has(word)) {
      total += weight;
      own_words += given.has(word) ? 0 : 1;
    }
    for (std::size_t at = 0; known && at < found->second.size(); ++at) {
      if (&kinds[found->second[at]] != own) others[found->second[at]] += weight;
    }
  }
  return own_words >= least_own_words && total >= least_weight &&
         total > least_share_of_best * std::ranges::max(others);
}

}  // namespace proctor::review
