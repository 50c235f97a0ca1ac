#pragma once

#include "core/value/value.h"

namespace proctor {

/// How two values are compared. The defaults are Python's `==`.
struct Equality {
  bool tuples_are_lists = false;
  bool booleans_are_numbers = true;
  /// Numbers, except in keys and sets, match within absolute + relative × |expected|.
  double absolute_tolerance = 0;
  double relative_tolerance = 0;
  bool either_tolerance = false;  ///< Within the larger of the two, not their sum.
};

/// Takes time in proportion to the size of `expected`, whatever `got` holds.
bool equal(const Value& got, const Value& expected, const Equality& rule = {});

/// Python's `bool(value)`. An opaque object counts as true.
bool truthy(const Value& value);

/// Whether `value` or anything inside it is of that kind.
bool holds(const Value& value, Value::Kind kind);

}  // namespace proctor
