#pragma once

#include "services/agent/model/chat.h"
#include "services/http/client.h"

// The two wire formats. Their readers throw ValueError for a body that is no completion.
namespace proctor::model {

/// What an OpenAI-compatible server has refused, and the next request does without.
struct Refusals {
  bool max_tokens = false;  ///< It wants `max_completion_tokens`.
  bool temperature = false;
};

http::HttpRequest openai_request(const Endpoint& endpoint, const Request& request,
                                 Refusals refusals);
Reply read_openai_reply(const Value& body);

http::HttpRequest anthropic_request(const Endpoint& endpoint, const Request& request,
                                    Refusals refusals);
Reply read_anthropic_reply(const Value& body);

/// A call's arguments to send back: an empty object for malformed ones, which servers reject.
Value arguments_object(const ToolCall& call);

/// These give "" and 0 for a field that is missing or of another kind.
std::string text_of(const Value& field);
std::int64_t count_of(const Value& field);

}  // namespace proctor::model
