#include "core/value/json.h"
#include "services/agent/model/formats.h"
#include "services/http/url.h"

namespace proctor::model {
namespace {

constexpr std::string_view route = "/chat/completions";

Value function_entry(Value::Map function, Value::Map entry = {}) {
  entry.emplace_back("type", "function");
  entry.emplace_back("function", std::move(function));
  return entry;
}

Value to_json(const Message& message) {
  if (message.role == Role::tool) {
    return Value::Map{
        {"role", "tool"}, {"tool_call_id", message.call_id}, {"content", message.text}};
  }
  Value::Map entry{{"role", message.role == Role::user ? "user" : "assistant"},
                   {"content", message.text}};
  Value::List calls;
  for (const ToolCall& call : message.calls) {
    calls.push_back(
        function_entry({{"name", call.name}, {"arguments", json::write(arguments_object(call))}},
                       {{"id", call.id}}));
  }
  if (!calls.empty()) entry.emplace_back("tool_calls", std::move(calls));
  return entry;
}

std::string content_text(const Value& content) {
  if (!content.is_sequence()) return text_of(content);
  std::string text;
  for (const Value& part : content.items()) text += text_of(part["text"]);
  return text;
}

}  // namespace

http::HttpRequest openai_request(const Endpoint& endpoint, const Request& request,
                                 Refusals refusals) {
  Value::List messages, tools;
  if (!request.system.empty()) {
    messages.emplace_back(Value::Map{{"role", "system"}, {"content", request.system}});
  }
  for (const Message& message : request.messages) messages.push_back(to_json(message));
  for (const Tool& tool : request.tools) {
    tools.push_back(function_entry(
        {{"name", tool.name}, {"description", tool.description}, {"parameters", tool.parameters}}));
  }
  Value::Map body{{"model", endpoint.model}, {"messages", std::move(messages)}};
  if (!tools.empty()) body.emplace_back("tools", std::move(tools));
  if (request.temperature && !refusals.temperature) {
    body.emplace_back("temperature", *request.temperature);
  }
  if (request.max_tokens) {
    body.emplace_back(refusals.max_tokens ? "max_completion_tokens" : "max_tokens",
                      *request.max_tokens);
  }
  const bool has_route = http::shown_url(endpoint.base_url).ends_with(route);
  http::HttpRequest http{.url = http::with_path(endpoint.base_url, has_route ? "" : route),
                         .body = json::write(std::move(body))};
  if (!endpoint.key.empty()) http.headers.push_back("Authorization: Bearer " + endpoint.key);
  return http;
}

Reply read_openai_reply(const Value& body) {
  const Value& choice = body["choices"].at(0);
  const Value& message = choice["message"];
  if (!message.is_map()) throw ValueError("it has no message");
  Reply reply{
      {Role::assistant, content_text(message["content"])},
      {count_of(body["usage"]["prompt_tokens"]), count_of(body["usage"]["completion_tokens"])},
      text_of(choice["finish_reason"]) == "length"};
  if (reply.message.text.empty()) reply.message.text = text_of(message["refusal"]);
  if (!message["tool_calls"].is_sequence()) return reply;
  for (const Value& call : message["tool_calls"].items()) {
    // Some servers send the arguments as an object, not as its text.
    const Value& arguments = call["function"]["arguments"];
    reply.message.calls.push_back(
        {text_of(call["id"]), text_of(call["function"]["name"]),
         arguments.is_string() ? arguments.text() : json::write(arguments)});
  }
  return reply;
}

}  // namespace proctor::model
