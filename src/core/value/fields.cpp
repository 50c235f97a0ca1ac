#include "core/value/fields.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "core/value/repr.h"

namespace proctor {
namespace {

// Windows PowerShell writes a list or a file's text that has properties as {"value": …, …}.
bool is_wrapped(const Value& value) {
  return !value["Count"].is_null() || !value["PSPath"].is_null();
}

std::string listed(std::initializer_list<std::string_view> names) {
  return join({names.begin(), names.end()}, ", ");
}

}  // namespace

FieldReader::FieldReader(Value object, Leniency leniency, std::string path)
    : object_(std::move(object)), leniency_(leniency), path_(std::move(path)) {
  if (object_.is_map()) return;
  const bool flattened = object_.is_string() && (object_.text().starts_with("System.") ||
                                                 object_.text().starts_with("@{"));
  throw InputError(cat(path_.empty() ? "the body" : cat('\'', path_, '\''),
                       " must be an object, not ", describe(object_.kind()),
                       flattened ? "; give ConvertTo-Json a larger -Depth" : ""));
}

bool FieldReader::is_named(const Value& name, std::string_view key) const {
  if (!name.is_string()) return false;
  if (leniency_ == Leniency::exact) return name.text() == key;
  const std::string_view trimmed = trim(name.text());
  return trimmed.size() == key.size() && lower(trimmed) == key;
}

const Value& FieldReader::operator[](std::string_view key) const {
  const Value* found = object_.find(key);
  if (found == nullptr && leniency_ != Leniency::exact) {
    const Value::Map& all = object_.entries();
    const auto entry = std::ranges::find_if(all, [&](auto& at) { return is_named(at.first, key); });
    if (entry != all.end()) found = &entry->second;
  }
  if (found == nullptr) return object_[key];
  return leniency_ == Leniency::typed && is_wrapped(*found) ? (*found)["value"] : *found;
}

void FieldReader::reject(std::string_view key, std::string_view why) const {
  const std::string name = cat(path_, path_.empty() ? "" : ".", key);
  // OpenEnv's clients show validation errors as "field: cause".
  throw InputError(leniency_ == Leniency::typed ? cat(name, ": ", why)
                                                : cat('\'', name, "' ", why));
}

void FieldReader::refuse(std::string_view key, std::string_view wanted) const {
  const Value& value = (*this)[key];
  // Text and containers may hold a secret, such as a key in `env`.
  reject(key, cat("must be ", wanted, ", not ",
                  value.is_number() ? repr(value, 60) : cat(describe(value.kind()))));
}

void FieldReader::allow_only(std::initializer_list<std::string_view> keys) const {
  for (const auto& entry : object_.entries()) {
    if (std::ranges::any_of(keys, [&](auto key) { return is_named(entry.first, key); })) continue;
    reject(shorten(entry.first.text(), 80), "is no field; there are " + listed(keys));
  }
}

std::optional<bool> FieldReader::flag(std::string_view key) const {
  const Value& value = (*this)[key];
  if (value.is_null()) return std::nullopt;
  if (value.kind() != Value::Kind::boolean) refuse(key, "a boolean");
  return value.boolean();
}

double FieldReader::as_real(const Value& value) const {
  if (value.is_number()) return value.real();
  if (leniency_ != Leniency::typed || !value.is_string()) return NAN;
  const std::string_view digits = trim(value.text());
  double parsed = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), parsed);
  return error == std::errc() && end == digits.end() ? parsed : NAN;
}

std::optional<std::int64_t> FieldReader::whole(std::string_view key, std::int64_t least,
                                               std::int64_t most) const {
  const Value& value = (*this)[key];
  if (value.is_null()) return std::nullopt;
  std::optional<std::int64_t> found;
  if (value.kind() == Value::Kind::integer) {
    found = value.integer();
  } else if (const double real = as_real(value);
             std::abs(real) < 1e15 && real == std::floor(real)) {
    found = static_cast<std::int64_t>(real);
  }
  if (!found || *found < least || *found > most) {
    refuse(key, cat("a whole number from ", least, " to ", most));
  }
  return found;
}

std::optional<double> FieldReader::number(std::string_view key, double least, double most) const {
  if (!has(key)) return std::nullopt;
  const double real = as_real((*this)[key]);
  if (std::isfinite(real) && real >= least && real <= most) return real;
  refuse(key, std::isinf(most) ? cat("a number of at least ", least)
                               : cat("a number from ", least, " to ", most));
}

std::optional<std::string> FieldReader::text(std::string_view key, std::size_t longest) const {
  const Value& value = (*this)[key];
  if (value.is_null()) return std::nullopt;
  if (!value.is_string()) refuse(key, "a string");
  std::size_t length = 0;
  for (std::string_view rest = value.text(); value.text().size() > longest && !rest.empty();) {
    take_character(rest);
    if (++length > longest) reject(key, cat("must be at most ", longest, " characters long"));
  }
  return value.text();
}

std::string FieldReader::required_text(std::string_view key, std::size_t longest) const {
  std::optional<std::string> found = text(key, longest);
  if (!found) reject(key, "is required");
  return *std::move(found);
}

std::optional<std::size_t> FieldReader::choice(
    std::string_view key, std::initializer_list<std::string_view> choices) const {
  const std::optional<std::string> given = text(key);
  if (!given) return std::nullopt;
  const auto* found = std::ranges::find(choices, lower(*given));
  if (found == choices.end()) {
    reject(key, cat("must be one of ", listed(choices), ", not ", repr(*given, 60)));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

Value::List FieldReader::list(std::string_view key) const {
  const Value& value = (*this)[key];
  if (value.is_sequence()) return value.items();
  if (value.is_null()) return {};
  // PowerShell turns a list of one item into that item.
  if (leniency_ == Leniency::typed && (value.is_map() || value.is_string())) return {value};
  refuse(key, "a list");
}

std::vector<std::string> FieldReader::texts(std::string_view key, std::size_t most) const {
  const Value items = list(key);
  if (!std::ranges::all_of(items.items(), &Value::is_string)) {
    reject(key, "must be a list of strings");
  }
  if (items.items().size() > most) reject(key, cat("must be a list of up to ", most, " strings"));
  return items.texts();
}

const Value::Map& FieldReader::entries(std::string_view key) const {
  static const Value::Map none;
  const Value& value = (*this)[key];
  if (value.is_null()) return none;
  if (!value.is_map()) refuse(key, "an object");
  return value.entries();
}

Value FieldReader::embedded(std::string_view key) const {
  const Value& value = (*this)[key];
  if (!value.is_string()) return value;
  if (trim(value.text()).empty()) return {};
  return json::parse_input(value.text(), cat('\'', key, '\''));
}

}  // namespace proctor
