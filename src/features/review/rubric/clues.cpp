#include "features/review/rubric/clues.h"

#include <algorithm>

namespace proctor::review {
namespace {

constexpr double filler_weight = 0.3, pair_weight = 0.5, filler_pair_weight = 0.25;

bool is_filler(Word word) {
  static const WordSet fillers(
      "and or this that these those it its they them their we you your our is are was were be been "
      "has have had do does can could may might will would should must of in on at to for from by "
      "with into onto as so if when because since than then which who what whose where how but "
      "also here there s i just");
  return fillers.has(word);
}

}  // namespace

Clues clues_in(const Text& text, const WordSet& code, double quoted) {
  static const WordSet skipped("a an the t");  // "t" is what is left of "n't".
  static const Word full_stop = word_of(".");
  struct Seen {
    Word word;
    bool is_filler, is_own;
  };
  Clues clues;
  clues.reserve(text.words().size() * 2);
  Seen last{.word = full_stop};
  for (const Word word : text.words()) {
    if (skipped.has(word)) continue;
    const bool filler = is_filler(word);
    const Seen next{word, filler, !filler && !code.has(word)};
    if (word != full_stop) {
      clues.push_back({word, filler ? filler_weight : next.is_own ? 1 : quoted, next.is_own});
      if (last.word != full_stop) {
        clues.push_back({followed_by(last.word, word),
                         filler || last.is_filler ? filler_pair_weight : pair_weight,
                         next.is_own || last.is_own});
      }
    }
    last = next;
  }
  std::ranges::sort(clues, {}, &Clue::key);
  clues.erase(std::ranges::unique(clues, {}, &Clue::key).begin(), clues.end());
  return clues;
}

}  // namespace proctor::review
