#include "features/hosting/fields.h"

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/value/json.h"

namespace proctor::hosting {
namespace {

using Kind = Value::Kind;

constexpr std::size_t most_variables = 100;
constexpr Bytes largest_environment = 64_KiB;

[[noreturn]] void refuse(std::string_view key, std::string_view wanted) {
  throw InputError(cat(key, " must be ", wanted));
}

bool is_set(const Value& value) {
  if (value.is_map()) return !value.entries().empty();
  if (value.is_sequence()) return !value.items().empty();
  if (value.is_string()) return !value.text().empty();
  return value.kind() == Kind::boolean ? value.boolean() : !value.is_null();
}

}  // namespace

Body::Body(Value object, std::string_view name) : object_(std::move(object)) {
  if (!object_.is_map()) refuse(name, "a JSON object");
}

std::optional<bool> Body::flag(std::string_view key) const {
  const Value& value = object_[key];
  if (value.is_null()) return std::nullopt;
  if (value.kind() != Kind::boolean) refuse(key, "true or false");
  return value.boolean();
}

std::optional<std::int64_t> Body::whole(std::string_view key, std::int64_t least,
                                        std::int64_t most) const {
  const Value& value = object_[key];
  if (value.is_null()) return std::nullopt;
  const double real = value.is_number() ? value.real() : NAN;
  if (real != std::floor(real) || real < static_cast<double>(least) ||
      real > static_cast<double>(most)) {
    refuse(key, cat("a whole number from ", least, " to ", most));
  }
  return static_cast<std::int64_t>(real);
}

std::optional<double> Body::number(std::string_view key, double least, double most) const {
  const Value& value = object_[key];
  if (value.is_null()) return std::nullopt;
  if (value.is_number() && value.real() >= least && value.real() <= most) return value.real();
  refuse(key, cat("a number from ", least, " to ", most));
}

std::optional<std::string> Body::text(std::string_view key, std::size_t longest) const {
  const Value& value = object_[key];
  if (value.is_null()) return std::nullopt;
  if (!value.is_string()) refuse(key, "a string");
  std::size_t length = 0;
  for (std::string_view rest = value.text(); longest != SIZE_MAX && !rest.empty();) {
    take_character(rest);
    if (++length > longest) refuse(key, cat("at most ", longest, " characters long"));
  }
  return value.text();
}

std::string Body::needed_text(std::string_view key, std::size_t longest) const {
  std::string found = text(key, longest).value_or("");
  if (trim(found).empty()) refuse(key, "given, as a string that is not empty");
  return found;
}

std::vector<std::string> Body::texts(std::string_view key, std::size_t most) const {
  const Value& value = object_[key];
  if (value.is_null()) return {};
  if (!value.is_sequence() || value.items().size() > most ||
      !std::ranges::all_of(value.items(), &Value::is_string)) {
    refuse(key, cat("a list of up to ", most, " strings"));
  }
  return value.texts();
}

shell::Variables Body::variables(std::string_view key) const {
  const Value& given = object_[key];
  if (given.is_null()) return {};
  if (!given.is_map()) refuse(key, "a JSON object");
  shell::Variables variables;
  std::size_t size = 0;
  for (const auto& [name, value] : given.entries()) {
    if (!value.is_string() && !value.is_number() && value.kind() != Kind::boolean) {
      refuse(cat(key, '.', shorten(name.text(), 100)), "a string, a number or a boolean");
    }
    std::string text = value.is_string() ? value.text() : json::write(value);
    shell::check_variable(name.text(), text);
    size += name.text().size() + text.size();
    variables.emplace_back(name.text(), std::move(text));
  }
  if (variables.size() > most_variables || size > largest_environment.count) {
    refuse(key, cat("at most ", most_variables, " names and ", to_string(largest_environment)));
  }
  return variables;
}

void Body::refuse_if_set(std::initializer_list<const char*> keys) const {
  for (const char* key : keys) {
    if (!is_set(object_[key])) continue;
    throw server::HttpError(501, "not_supported", cat("proctor does not support '", key, '\''));
  }
}

void require_one_of(std::string_view name, std::string_view value,
                    std::initializer_list<std::string_view> choices) {
  if (std::ranges::count(choices, value) > 0) return;
  refuse(name, "one of " + join({choices.begin(), choices.end()}, ", "));
}

std::optional<std::int64_t> parse_whole(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::int64_t query_whole(const server::Request& request, const char* name, std::int64_t fallback,
                         std::int64_t least, std::int64_t most) {
  const std::optional<std::string> text = request.query(name);
  if (!text) return fallback;
  const std::optional<std::int64_t> number = parse_whole(*text);
  if (!number || *number < least || *number > most) {
    refuse(name, cat("a whole number from ", least, " to ", most));
  }
  return *number;
}

std::vector<std::string> query_list(const server::Request& request, const char* name) {
  const std::string text = request.query(name).value_or("");
  std::vector<std::string> items;
  for (const std::string_view item : split(text, ',')) {
    if (!trim(item).empty()) items.emplace_back(trim(item));
  }
  return items;
}

server::HttpError invalid_cursor() {
  return {400, "invalid_cursor", "after must be the value of next from an earlier page"};
}

}  // namespace proctor::hosting
