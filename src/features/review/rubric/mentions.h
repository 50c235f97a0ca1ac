#pragma once

#include <vector>

#include "features/review/rubric/vocabulary.h"

namespace proctor::review {

/// What a text says of one kind of defect.
struct Mention {
  bool named = false;
  unsigned groups = 0;  ///< A bit each for cause, effect and remedy.
  bool in_own_words = false;

  bool described() const;
};

/// One for each kind of the built-in vocabulary. Words of `given` are not the text's own.
std::vector<Mention> mentions_in(const Text& text, const WordSet& given);

}  // namespace proctor::review
