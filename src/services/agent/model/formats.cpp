#include "services/agent/model/formats.h"

#include <algorithm>

#include "core/value/json.h"

namespace proctor::model {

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
