#pragma once

#include "features/review/rubric/vocabulary.h"

namespace proctor::review {

/// The words of all of a defect's phrases, in no order.
std::vector<Word> topic_of(const Terms& terms);

/// For honest texts that use no known phrase: whether enough of the words, other than those
/// `given`, belong to `topic`, and no kind but `own` fits them much better. A word weighs less for
/// each kind that has it, so "attacker" and "slow" decide nothing.
bool is_about(const Text& text, const WordSet& topic, const Kind* own, const WordSet& given);

}  // namespace proctor::review
