#include "core/base/text.h"
#include "core/value/json.h"
#include "services/agent/model/formats.h"

namespace proctor::model {
namespace {

// The API has no default.
constexpr int default_max_tokens = 8192;

bool is_a(const Value& block, std::string_view type) { return text_of(block["type"]) == type; }

Value call_block(const Value& original, const ToolCall& call) {
  return with_entries(original, {{"type", "tool_use"},
                                 {"id", call.id},
                                 {"name", call.name},
                                 {"input", arguments_object(call)}});
}

void add_blocks(Value::List& blocks, const Message& message) {
  if (message.role == Role::tool) {
    blocks.emplace_back(Value::Map{{"type", "tool_result"},
                                   {"tool_use_id", message.call_id},
                                   {"content", message.text},
                                   {"is_error", message.is_error}});
    return;
  }
  const std::span<const Value> original = original_parts(message, anthropic_messages);
  const bool keeps_text =
      content_text(Value::List(original.begin(), original.end())) == message.text;
  const bool blank = trim(message.text).empty();
  // The API refuses both a blank text and a turn without blocks.
  bool owes_text = blank ? message.calls.empty() : !keeps_text;
  const auto add_text = [&] {
    if (!std::exchange(owes_text, false)) return;
    blocks.emplace_back(Value::Map{{"type", "text"}, {"text", blank ? "(empty)" : message.text}});
  };
  auto call = message.calls.begin();
  for (const Value& block : original) {
    if (is_a(block, "tool_use") && call != message.calls.end()) {
      add_text();
      blocks.push_back(call_block(block, *call++));
    } else if (!is_a(block, "text") || (keeps_text && !trim(text_of(block["text"])).empty())) {
      blocks.push_back(block);
    }
  }
  add_text();
  while (call != message.calls.end()) blocks.push_back(call_block({}, *call++));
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

http::HttpRequest make_request(const Endpoint& endpoint, const Request& request,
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
  http::HttpRequest http = anthropic_route(endpoint, "/messages");
  http.body = json::write(std::move(body));
  return http;
}

Stop stop_named(std::string_view reason) {
  if (reason == "max_tokens") return Stop::token_limit;
  if (reason == "model_context_window_exceeded") return Stop::context_full;
  return reason == "refusal" ? Stop::refusal : Stop::finished;
}

Reply read_reply(const Value& body) {
  const Value& usage = body["usage"];
  Reply reply{{.role = Role::assistant,
               .text = content_text(body["content"]),
               .original = body["content"].items()},
              {count_of(usage["input_tokens"]) + count_of(usage["cache_read_input_tokens"]) +
                   count_of(usage["cache_creation_input_tokens"]),
               count_of(usage["output_tokens"])},
              stop_named(text_of(body["stop_reason"]))};
  for (const Value& block : body["content"].items()) {
    if (!is_a(block, "tool_use")) continue;
    reply.message.calls.push_back(
        {text_of(block["id"]), text_of(block["name"]), json::write(block["input"])});
  }
  return reply;
}

}  // namespace

const Dialect anthropic_messages{"anthropic", make_request, read_reply};

}  // namespace proctor::model
