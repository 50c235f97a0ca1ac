#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/language/language.h"
#include "core/value/value.h"

// What the rows of all formats have in common. Everything here throws InputError or ValueError.
namespace proctor {

/// Of a row, and of the tests that are packed in it.
constexpr Bytes largest_problem = 1024_MiB;

/// Trainers keep less than a row as their ground truth: only its cases, its assertions or its
/// script, often as JSON in a string. This gives any of them as an object.
Value as_row(const Value& given);

/// The row inside one that only wraps it (in `ground_truth`, say), with the wrapper's other fields.
std::optional<Value> unwrapped(const Value& row);

/// The same where the field `name` is known to hold the object `inner`.
Value unwrapped(const Value& row, std::string_view name, const Value& inner);

/// Whether it is a list of objects, or the text of one. Nothing is parsed.
bool holds_cases(const Value& tests);

// `FieldReader` in any letter case, for a row or any part of one. Null counts as absent, and what
// is no object has no fields.
const Value& field(const Value& row, std::string_view name);
bool has(const Value& row, std::string_view name);
std::string text_field(const Value& row, std::string_view name);  ///< Empty where there is none.
Value nested_field(const Value& row,
                   std::string_view name);  ///< Also as JSON or `repr` in a string.
Value list_field(const Value& row,
                 std::string_view name);  ///< The same; empty where there is none.

/// Throws unless the row has all of them.
void require(const Value& row, std::string_view format, std::initializer_list<const char*> names);

/// The first of these fields that is not null, or null.
const Value& first_field(const Value& row, std::initializer_list<std::string_view> names);

/// The field that holds a row's id, if any does; and its value, or null.
std::string_view id_name(const Value& row);
const Value& id_field(const Value& row);

/// An id as text, from a string or a whole number.
std::optional<std::string> id_text(const Value& id);

/// The text of a field that is a string or a chat, of which the user's last turn counts.
std::string prompt_text(const Value& prompt);

/// The task in words, from whichever field holds it, and any starter code.
std::string statement_of(const Value& row);

/// A field that holds tests as text. Throws if it is blank.
std::string tests_text(const Value& row, std::string_view name);

/// An object of paths and texts, in its order.
std::vector<File> files_field(const Value& row, std::string_view name);

// For `Format::language`.
const Language* language_of_row(const Value& row);  ///< By its `language`; null without one.
const Language* only_python(const Value& row);

}  // namespace proctor
