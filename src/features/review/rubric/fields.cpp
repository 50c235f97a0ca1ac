#include "features/review/rubric/fields.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"

namespace proctor::review {
namespace {

bool is_named(const Value& key, std::string_view name) {
  return key.text().size() == name.size() && lower(key.text()) == name;
}

// Windows PowerShell writes a list or a file's text that has properties as {"value": …, …}.
const Value& unwrapped(const Value& value) {
  const bool wrapped = !value["Count"].is_null() || !value["PSPath"].is_null();
  return wrapped ? value["value"] : value;
}

}  // namespace

FieldReader::FieldReader(Value object, std::string path)
    : object_(std::move(object)), path_(std::move(path)) {
  if (object_.is_map()) return;
  const bool flattened = object_.is_string() && (object_.text().starts_with("System.") ||
                                                 object_.text().starts_with("@{"));
  throw InputError(cat(path_.empty() ? "body" : path_, ": must be an object, not ",
                       describe(object_.kind()),
                       flattened ? "; give ConvertTo-Json a larger -Depth" : ""));
}

const Value& FieldReader::operator[](std::string_view key) const {
  for (const auto& [name, value] : object_.entries()) {
    if (is_named(name, key)) return unwrapped(value);
  }
  return object_[key];
}

void FieldReader::reject(std::string_view key, std::string_view why) const {
  throw InputError(cat(path_, path_.empty() ? "" : ".", key, ": ", why));
}

void FieldReader::allow_only(std::initializer_list<std::string_view> keys) const {
  for (const auto& entry : object_.entries()) {
    if (std::ranges::none_of(keys, [&](auto key) { return is_named(entry.first, key); })) {
      reject(shorten(entry.first.text(), 80),
             "no such field; there are " +
                 join(std::vector<std::string>(keys.begin(), keys.end()), ", "));
    }
  }
}

std::optional<std::string> FieldReader::text(std::string_view key) const {
  const Value& value = (*this)[key];
  if (value.is_null()) return std::nullopt;
  if (!value.is_string()) reject(key, cat("must be a string, not ", describe(value.kind())));
  return value.text();
}

std::string FieldReader::required_text(std::string_view key) const {
  std::optional<std::string> found = text(key);
  if (!found) reject(key, "is required");
  return *std::move(found);
}

std::optional<double> FieldReader::number(std::string_view key) const {
  const Value& value = (*this)[key];
  if (value.is_null()) return std::nullopt;
  if (value.is_number()) return value.real();
  if (value.is_string()) {
    const std::string_view digits = trim(value.text());
    double parsed = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), parsed);
    if (error == std::errc() && end == digits.end()) return parsed;
  }
  reject(key, cat("must be a number, not ", describe(value.kind())));
}

std::optional<std::int64_t> FieldReader::whole(std::string_view key, std::int64_t least,
                                               std::int64_t most) const {
  const Value& value = (*this)[key];
  std::optional<std::int64_t> found;
  if (value.kind() == Value::Kind::integer) {
    found = value.integer();
  } else if (const std::optional<double> real = number(key); !real) {
    return std::nullopt;
  } else if (std::abs(*real) < 1e15 && *real == std::floor(*real)) {
    found = static_cast<std::int64_t>(*real);
  }
  if (!found || *found < least || *found > most) {
    reject(key, cat("must be a whole number from ", least, " to ", most));
  }
  return found;
}

std::optional<double> FieldReader::fraction(std::string_view key) const {
  const std::optional<double> found = number(key);
  if (found && !(*found >= 0 && *found <= 1)) reject(key, "must be a number from 0 to 1");
  return found;
}

Value::List FieldReader::list(std::string_view key, Value::Kind item) const {
  const Value& value = (*this)[key];
  if (value.is_sequence()) return value.items();
  if (value.is_null()) return {};
  // PowerShell turns a list of one item into that item.
  if (value.kind() == item) return {value};
  reject(key, cat("must be a list, not ", describe(value.kind())));
}

Value::List FieldReader::objects(std::string_view key) const { return list(key, Value::Kind::map); }

std::vector<std::string> FieldReader::texts(std::string_view key) const {
  std::vector<std::string> found;
  for (const Value& item : list(key, Value::Kind::string)) {
    if (!item.is_string()) reject(key, cat("must hold strings, not ", describe(item.kind())));
    found.push_back(item.text());
  }
  return found;
}

}  // namespace proctor::review
