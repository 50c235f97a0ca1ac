#pragma once

#include <vector>

#include "features/review/rubric/words.h"

namespace proctor::review {

using Phrases = std::vector<Phrase>;

bool says_any(const Text& text, const Phrases& phrases, const WordSet& given = WordSet::none);

/// Exact phrases for one defect: those of a task's author, or those of a planted change.
struct Terms {
  Phrases names, cause, effect, remedy;
  Phrases about;           ///< Further words of its topic, for the classifier.
  Phrases contradictions;  ///< A text with one of these is a guess.
  Phrases rivals;          ///< And so is a text with three of these.

  /// Whether the text has one of `names`, or phrases from two of `cause`, `effect` and `remedy`,
  /// and not only in words that were `given`.
  bool are_met_by(const Text& text, const WordSet& given) const;
  bool take_for_a_guess(const Text& text) const;
  /// The words of the phrases that speak for the defect.
  WordSet words() const;
};

}  // namespace proctor::review
