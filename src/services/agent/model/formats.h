#pragma once

#include <span>

#include "services/agent/model/chat.h"
#include "services/http/client.h"

// The wire formats of chat services, a file each.
namespace proctor::model {

/// What a server has refused, and the next request does without.
struct Refusals {
  bool max_tokens = false;  ///< The server wants `max_completion_tokens`.
  bool temperature = false;
  bool encrypted_reasoning = false;
};

struct Dialect {
  std::string_view name;  ///< Stored with conversations.
  http::HttpRequest (*request)(const Endpoint&, const Request&, Refusals);
  Reply (*read)(const Value& body);  ///< Throws ValueError for a body that is no completion.
};

extern const Dialect chat_completions, responses, anthropic_messages;

/// A request to `route` below the endpoint's base, with its key.
http::HttpRequest openai_route(const Endpoint& endpoint, std::string_view route);
http::HttpRequest anthropic_route(const Endpoint& endpoint, std::string_view route);

/// The parts that the service sent, if the message came in this dialect; otherwise none.
std::span<const Value> original_parts(const Message& message, const Dialect& dialect);

/// The object with these entries replaced in place, or added.
Value with_entries(const Value& object, const Value::Map& changes);

/// A call's arguments to send back: an empty object for malformed ones, which servers reject.
Value arguments_object(const ToolCall& call);
/// The same as text, which is the model's own where that is well-formed.
std::string arguments_text(const ToolCall& call);

/// These give "" and 0 for a field that is missing or of another kind.
std::string text_of(const Value& field);
std::int64_t count_of(const Value& field);
/// Of a string, or of a list of parts that have `text`.
std::string content_text(const Value& content);

}  // namespace proctor::model
