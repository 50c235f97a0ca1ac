#include "features/hosting/fields.h"

#include <algorithm>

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

bool mentions(const FieldReader& body, std::string_view key) {
  return body.object().find(key) != nullptr;
}

std::string needed_text(const FieldReader& body, std::string_view key, std::size_t longest) {
  std::string found = body.required_text(key, longest);
  if (trim(found).empty()) body.reject(key, "must not be empty");
  return found;
}

shell::Variables variables(const FieldReader& body, std::string_view key) {
  shell::Variables variables;
  std::size_t size = 0;
  for (const auto& [name, value] : body.entries(key)) {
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

void refuse_if_set(const FieldReader& body, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (!is_set(body[key])) continue;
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
