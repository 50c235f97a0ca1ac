#include "services/dataset/fields.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "services/dataset/python_literal.h"

namespace proctor {
namespace {

[[noreturn]] void mismatch(std::string_view name, std::string_view wanted, const Value& found) {
  throw InputError(cat('\'', name, "' must be ", wanted, ", not ", describe(found.kind())));
}

}  // namespace

const Value& field(const Value& row, std::string_view name) {
  if (row.is_map() && row.find(name) == nullptr) {
    for (const auto& [key, value] : row.entries()) {
      if (key.is_string() && lower(trim(key.text())) == name) return value;
    }
  }
  return row[name];
}

std::string text_field(const Value& row, std::string_view name) {
  const Value& value = field(row, name);
  if (value.is_null()) return "";
  if (!value.is_string()) mismatch(name, "a string", value);
  return value.text();
}

Value nested_field(const Value& row, std::string_view name) {
  const Value& value = field(row, name);
  if (!value.is_string()) return value;
  if (trim(value.text()).empty()) return {};
  return parse_json_or_literal(value.text(), cat('\'', name, '\''));
}

Value list_field(const Value& row, std::string_view name) {
  Value value = nested_field(row, name);
  // EvalPlus writes an empty list of inputs as {}.
  if (value.is_null() || (value.is_map() && value.entries().empty())) return Value::List();
  if (!value.is_sequence()) mismatch(name, "a list", value);
  return value;
}

}  // namespace proctor
