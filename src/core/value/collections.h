#pragma once

#include <optional>

#include "core/value/value.h"

// Python's view of a value as a collection.
namespace proctor {

/// `list(value)`, or nothing where that raises TypeError.
std::optional<Value::List> members(const Value& value);

/// `set(left) == set(right)`; false where that raises TypeError. Takes about linear time.
bool same_members(const Value& left, const Value& right);

}  // namespace proctor
