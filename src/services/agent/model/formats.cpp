#include "services/agent/model/formats.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/value/json.h"
#include "services/http/url.h"

namespace proctor::model {

http::HttpRequest openai_route(const Endpoint& endpoint, std::string_view route) {
  std::string base = endpoint.base_url;
  const std::string path = http::shown_url(base);
  for (const std::string_view given : {"/chat/completions", "/responses"}) {
    if (path.ends_with(given)) base.erase(base.rfind(given), given.size());
  }
  http::HttpRequest http{.url = http::with_path(base, route)};
  if (!endpoint.key.empty()) http.headers.push_back("Authorization: Bearer " + endpoint.key);
  return http;
}

http::HttpRequest anthropic_route(const Endpoint& endpoint, std::string_view route) {
  const bool has_version = http::shown_url(endpoint.base_url).ends_with("/v1");
  return {.url = http::with_path(endpoint.base_url, cat(has_version ? "" : "/v1", route)),
          .headers = {"x-api-key: " + endpoint.key, "anthropic-version: 2023-06-01"}};
}

std::span<const Value> original_parts(const Message& message, const Dialect& dialect) {
  return message.dialect == dialect.name ? message.original : std::span<const Value>();
}

Value with_entries(const Value& object, const Value::Map& changes) {
  Value::Map entries = object.is_map() ? object.entries() : Value::Map{};
  for (const auto& change : changes) {
    const auto place = std::ranges::find(entries, change.first.text(),
                                         [](auto& entry) { return entry.first.text(); });
    (place != entries.end() ? *place : entries.emplace_back()) = change;
  }
  return entries;
}

std::string arguments_text(const ToolCall& call) {
  return arguments_object(call).entries().empty() ? "{}" : call.arguments;
}

std::string content_text(const Value& content) {
  if (!content.is_sequence()) return text_of(content);
  std::string text;
  for (const Value& part : content.items()) text += text_of(part["text"]);
  return text;
}

Value arguments_object(const ToolCall& call) {
  try {
    const Value arguments = json::parse(call.arguments);
    return arguments.is_map() ? arguments : Value::Map{};
  } catch (const ValueError&) {
    return Value::Map{};
  }
}

std::string text_of(const Value& field) { return field.is_string() ? field.text() : ""; }

std::int64_t count_of(const Value& field) {
  if (field.kind() != Value::Kind::integer) return 0;
  return std::clamp<std::int64_t>(field.integer(), 0, INT32_MAX);
}

}  // namespace proctor::model
