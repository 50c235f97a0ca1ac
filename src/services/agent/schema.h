#pragma once

#include <string>
#include <vector>

#include "core/value/value.h"

// The JSON Schema that a final answer is held to. Each keyword that constrains a value is checked
// or refused; `format` is an annotation, as in the standard.
namespace proctor::agent {

/// Throws an InputError for a malformed schema, for one past 32 KB, 2,000 parts or 32 levels, and
/// for a `$ref` that is not local or leads nowhere.
void check_schema(const Value& schema);

/// What is wrong with the value, as in "$.total: must be at least 1"; empty if it fits.
std::vector<std::string> mismatches(const Value& value, const Value& schema);

}  // namespace proctor::agent
