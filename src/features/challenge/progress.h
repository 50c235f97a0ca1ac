#pragma once

#include "features/challenge/records.h"

namespace proctor::challenge {

/// `{challenges, shipped}`: each challenge that was set, with its attempts, and those built in.
Value listing(Records& records);

/// Confidence against results, over the scored attempts: in all, by band of confidence, by
/// challenge and by language.
Value statistics(Records& records);

}  // namespace proctor::challenge
