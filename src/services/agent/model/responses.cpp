#include "core/base/text.h"
#include "core/value/json.h"
#include "services/agent/model/formats.h"

// OpenAI's Responses API, without state on the server: every request repeats the earlier items.
namespace proctor::model {
namespace {

bool is_a(const Value& item, std::string_view type) { return text_of(item["type"]) == type; }

Value call_item(const Value& original, const ToolCall& call) {
  return with_entries(original, {{"type", "function_call"},
                                 {"call_id", call.id},
                                 {"name", call.name},
                                 {"arguments", arguments_text(call)}});
}

void add_assistant_items(Value::List& input, const Message& message) {
  const std::span<const Value> items = original_parts(message, responses);
  std::string said;
  for (const Value& item : items)
    said += is_a(item, "message") ? content_text(item["content"]) : "";
  if (said != message.text) {
    input.emplace_back(Value::Map{{"role", "assistant"}, {"content", message.text}});
  }
  auto call = message.calls.begin();
  for (const Value& item : items) {
    if (!is_a(item, "function_call")) {
      if (said == message.text || !is_a(item, "message")) input.push_back(item);
    } else if (call != message.calls.end()) {
      input.push_back(call_item(item, *call++));
    }
  }
  while (call != message.calls.end()) input.push_back(call_item(Value::Map{}, *call++));
}

http::HttpRequest make_request(const Endpoint& endpoint, const Request& request,
                               Refusals refusals) {
  Value::List input, tools;
  for (const Message& message : request.messages) {
    if (message.role == Role::assistant) {
      add_assistant_items(input, message);
    } else if (message.role == Role::user) {
      input.emplace_back(Value::Map{{"role", "user"}, {"content", message.text}});
    } else {
      input.emplace_back(Value::Map{{"type", "function_call_output"},
                                    {"call_id", message.call_id},
                                    {"output", message.text}});
    }
  }
  for (const Tool& tool : request.tools) {
    tools.emplace_back(Value::Map{{"type", "function"},
                                  {"name", tool.name},
                                  {"description", tool.description},
                                  {"parameters", tool.parameters},
                                  {"strict", false}});
  }
  Value::Map body{{"model", endpoint.model}, {"input", std::move(input)}, {"store", false}};
  if (!refusals.encrypted_reasoning) {
    body.emplace_back("include", Value::List{"reasoning.encrypted_content"});
  }
  if (!request.system.empty()) body.emplace_back("instructions", request.system);
  if (!tools.empty()) body.emplace_back("tools", std::move(tools));
  if (request.temperature && !refusals.temperature) {
    body.emplace_back("temperature", *request.temperature);
  }
  if (request.max_tokens) body.emplace_back("max_output_tokens", *request.max_tokens);
  http::HttpRequest http = openai_route(endpoint, "/responses");
  http.body = json::write(std::move(body));
  return http;
}

Reply read_reply(const Value& body) {
  if (text_of(body["status"]) == "failed") throw ValueError("the response failed");
  Reply reply{{.role = Role::assistant, .original = body["output"].items()},
              {count_of(body["usage"]["input_tokens"]), count_of(body["usage"]["output_tokens"])}};
  const std::string cause = text_of(body["incomplete_details"]["reason"]);
  if (!cause.empty()) reply.stop = cause == "content_filter" ? Stop::refusal : Stop::token_limit;
  for (const Value& item : reply.message.original) {
    if (is_a(item, "function_call")) {
      reply.message.calls.push_back(
          {text_of(item["call_id"]), text_of(item["name"]), text_of(item["arguments"])});
    } else if (is_a(item, "message")) {
      for (const Value& part : item["content"].items()) {
        reply.message.text += text_of(part["text"]) + text_of(part["refusal"]);
        if (is_a(part, "refusal")) reply.stop = Stop::refusal;
      }
    }
  }
  return reply;
}

}  // namespace

const Dialect responses{"responses", make_request, read_reply};

}  // namespace proctor::model
