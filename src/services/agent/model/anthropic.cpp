#include "core/base/text.h"
#include "core/value/json.h"
#include "services/agent/model/formats.h"
#include "services/http/url.h"

namespace proctor::model {
namespace {

// The API has no default.
constexpr int default_max_tokens = 8192;

void add_blocks(Value::List& blocks, const Message& message) {
  if (message.role == Role::tool) {
    blocks.emplace_back(Value::Map{{"type", "tool_result"},
                                   {"tool_use_id", message.call_id},
                                   {"content", message.text},
                                   {"is_error", message.is_error}});
    return;
  }
  blocks.insert(blocks.end(), message.reasoning.begin(), message.reasoning.end());
  // The API refuses both a blank text and a turn without blocks.
  const bool blank = trim(message.text).empty();
  if (!blank || message.calls.empty()) {
    blocks.emplace_back(Value::Map{{"type", "text"}, {"text", blank ? "(empty)" : message.text}});
  }
  for (const ToolCall& call : message.calls) {
    blocks.emplace_back(Value::Map{{"type", "tool_use"},
                                   {"id", call.id},
                                   {"name", call.name},
                                   {"input", arguments_object(call)}});
  }
}

// Results of tools are the user's, and one turn holds all that a side says in a row.
Value::List turns(const Request& request) {
  const std::vector<Message>& messages = request.messages;
  Value::List all, blocks;
  for (std::size_t at = 0; at < messages.size(); ++at) {
    const bool assistant = messages[at].role == Role::assistant;
    const bool last = at + 1 == messages.size();
    add_blocks(blocks, messages[at]);
    if (!last && (messages[at + 1].role == Role::assistant) == assistant) continue;
    if (last && !request.tools.empty()) {
      // The next request of a tool loop repeats all this, and gets it from the cache.
      Value::Map marked = blocks.back().entries();
      marked.emplace_back("cache_control", Value::Map{{"type", "ephemeral"}});
      blocks.back() = std::move(marked);
    }
    all.emplace_back(Value::Map{{"role", assistant ? "assistant" : "user"},
                                {"content", std::exchange(blocks, {})}});
  }
  return all;
}

}  // namespace

http::HttpRequest anthropic_request(const Endpoint& endpoint, const Request& request,
                                    Refusals refusals) {
  Value::Map body{{"model", endpoint.model},
                  {"max_tokens", request.max_tokens.value_or(default_max_tokens)},
                  {"messages", turns(request)}};
  if (!request.system.empty()) body.emplace_back("system", request.system);
  if (request.temperature && !refusals.temperature) {
    body.emplace_back("temperature", *request.temperature);
  }
  Value::List tools;
  for (const Tool& tool : request.tools) {
    tools.emplace_back(Value::Map{
        {"name", tool.name}, {"description", tool.description}, {"input_schema", tool.parameters}});
  }
  if (!tools.empty()) body.emplace_back("tools", std::move(tools));
  const bool has_version = http::shown_url(endpoint.base_url).ends_with("/v1");
  return {.url = http::with_path(endpoint.base_url, has_version ? "/messages" : "/v1/messages"),
          .headers = {"x-api-key: " + endpoint.key, "anthropic-version: 2023-06-01"},
          .body = json::write(std::move(body))};
}

Reply read_anthropic_reply(const Value& body) {
  const Value& usage = body["usage"];
  Reply reply{{Role::assistant},
              {count_of(usage["input_tokens"]) + count_of(usage["cache_read_input_tokens"]) +
                   count_of(usage["cache_creation_input_tokens"]),
               count_of(usage["output_tokens"])},
              text_of(body["stop_reason"]) == "max_tokens"};
  for (const Value& block : body["content"].items()) {
    const std::string type = text_of(block["type"]);
    if (type == "text") {
      reply.message.text += text_of(block["text"]);
    } else if (type == "tool_use") {
      reply.message.calls.push_back(
          {text_of(block["id"]), text_of(block["name"]), json::write(block["input"])});
    } else if (type == "thinking" || type == "redacted_thinking") {
      reply.message.reasoning.push_back(block);
    }
  }
  return reply;
}

}  // namespace proctor::model
