#pragma once

#include "services/dataset/problem.h"

namespace proctor {

/// Sets the limits of time and memory that a row states, in its fields or in the last lines of its
/// statement. One that is not plain, or that no program could keep to, stays unset.
void read_limits(const Value& row, Problem& problem);

}  // namespace proctor
