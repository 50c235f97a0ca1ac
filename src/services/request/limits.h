#pragma once

#include <optional>
#include <string_view>

#include "core/base/units.h"
#include "core/value/fields.h"

// The limits that a request may set. Each throws InputError.
namespace proctor::request {

/// More than zero, and at most an hour.
std::optional<Seconds> seconds_of(const FieldReader& fields, std::string_view key);

/// Enough to start a program, and no more than a machine may have.
Bytes checked_memory(Bytes memory);

}  // namespace proctor::request
