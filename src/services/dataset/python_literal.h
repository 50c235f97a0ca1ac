#pragma once

#include <string_view>

#include "core/value/value.h"

namespace proctor {

/// JSON, or else what Python's `repr` makes of the same data, as some data sets store it. Tuples
/// become lists. Throws the InputError of the JSON, which calls the text `name`.
Value parse_json_or_literal(std::string_view text, std::string_view name);

}  // namespace proctor
