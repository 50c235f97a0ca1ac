#pragma once

#include <string>

#include "core/value/value.h"

namespace proctor {

/// The first place in which two values differ, in words: "at [3]: expected 4, got 5". Tuples count
/// as lists, and numbers are compared exactly. Empty if there is no such place.
std::string first_difference(const Value& got, const Value& expected);

}  // namespace proctor
