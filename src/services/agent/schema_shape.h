#pragma once

#include <string_view>

#include "core/value/value.h"

namespace proctor::agent {

/// What a local `$ref` ("#/$defs/row") points to, or nullptr.
const Value* resolve(const Value& root, std::string_view reference);

}  // namespace proctor::agent
