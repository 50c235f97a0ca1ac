#pragma once

#include <string>

#include "core/value/value.h"

namespace proctor {

/// The value as Python would print it, cut off after about `limit` bytes.
std::string repr(const Value& value, std::size_t limit = 65536);

}  // namespace proctor
