#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/base/units.h"
#include "core/value/value.h"

// The fields of a request. Null counts as absent; a wrong kind is an InputError that names the
// field.
namespace proctor::request {

std::optional<std::string> text_of(const Value& request, std::string_view name);

/// More than zero, and at most an hour.
std::optional<Seconds> seconds_of(const Value& request, std::string_view name);

/// An object, which is empty where there is none.
const Value::Map& object_of(const Value& request, std::string_view name);

/// The position of the field's text, in any letter case, among `choices`.
std::optional<std::size_t> choice_of(const Value& request, std::string_view name,
                                     std::initializer_list<std::string_view> choices);

/// Throws an InputError that says what the field must be.
[[noreturn]] void refuse_field(const Value& request, std::string_view name,
                               std::string_view wanted);

/// Throws InputError unless it is enough to start a program, and no more than a machine may have.
Bytes checked_memory(Bytes memory);

/// Without "./" and doubled slashes. Throws InputError unless it names a file in the working
/// folder.
std::string checked_path(std::string_view path);

/// Throws InputError if two checked paths are the same, or one is a folder of another.
void require_distinct(std::span<const std::string> paths);

}  // namespace proctor::request
