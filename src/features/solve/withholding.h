#pragma once

#include <set>
#include <string>

#include "services/dataset/exercism.h"

namespace proctor::solve {

/// Positions among an exercise's live cases.
using Withheld = std::set<std::size_t>;

/// About that fraction of the cases, at least one if it is above zero, and never all. The choice
/// is the same for the same exercise. As far as the number allows, the agent keeps an example of
/// each function, and of each function's errors. Throws InputError.
Withheld choose_withheld(const Exercise& exercise, double fraction);

/// A file of cases that has only the others.
std::string visible_cases_text(const Exercise& exercise, const Withheld& withheld);

}  // namespace proctor::solve
