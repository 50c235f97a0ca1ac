#pragma once

#include <string>
#include <string_view>

#include "core/value/value.h"

// The fields of a data set's row. Names match in any letter case. A field of the wrong kind is an
// InputError that names it.
namespace proctor {

/// Null where there is none.
const Value& field(const Value& row, std::string_view name);

/// Empty where there is none.
std::string text_field(const Value& row, std::string_view name);

/// A field that data sets store either as it is or as JSON in a string. Null for an empty string.
Value nested_field(const Value& row, std::string_view name);

/// The same for a list, which is empty where there is none.
Value list_field(const Value& row, std::string_view name);

}  // namespace proctor
