#pragma once

#include <vector>

#include "features/review/rubric/words.h"

namespace proctor::review {

/// A word of a text, or two neighbouring ones.
struct Clue {
  Word key;
  double weight;
  bool is_own;  ///< Neither a filler, such as "the", nor taken from the code.
};

/// Sorted by key, and each once, so that repetition adds nothing.
using Clues = std::vector<Clue>;

/// A word of `code` has the weight `quoted`, where any other has 1.
Clues clues_in(const Text& text, const WordSet& code = WordSet::none, double quoted = 1);

}  // namespace proctor::review
