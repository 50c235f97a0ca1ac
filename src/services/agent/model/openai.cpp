#include "core/value/json.h"
#include "services/agent/model/formats.h"

// OpenAI's chat completions, which most other servers speak too.
namespace proctor::model {
namespace {

Value function_entry(const Value& original, const Value::Map& function) {
  return with_entries(
      original, {{"type", "function"}, {"function", with_entries(original["function"], function)}});
}

Value assistant_entry(const Message& message) {
  const std::span<const Value> parts = original_parts(message, chat_completions);
  const Value original = parts.empty() ? Value() : parts.front();
  Value::Map changes{{"role", "assistant"}};
  // Servers refuse a message that has neither content nor calls.
  const bool keeps_content = original.is_map() &&
                             content_text(original["content"]) == message.text &&
                             !(message.text.empty() && message.calls.empty());
  if (!keeps_content) changes.emplace_back("content", message.text);
  Value::List calls;
  for (const ToolCall& call : message.calls) {
    const Value made = original.is_map() ? original["tool_calls"].at(calls.size()) : Value();
    calls.push_back(function_entry(with_entries(made, {{"id", call.id}}),
                                   {{"name", call.name}, {"arguments", arguments_text(call)}}));
  }
  if (!calls.empty()) changes.emplace_back("tool_calls", std::move(calls));
  return with_entries(original, changes);
}

Value to_json(const Message& message) {
  if (message.role == Role::assistant) return assistant_entry(message);
  if (message.role == Role::user) return Value::Map{{"role", "user"}, {"content", message.text}};
  return Value::Map{{"role", "tool"}, {"tool_call_id", message.call_id}, {"content", message.text}};
}

http::HttpRequest make_request(const Endpoint& endpoint, const Request& request,
                               Refusals refusals) {
  Value::List messages, tools;
  if (!request.system.empty()) {
    messages.emplace_back(Value::Map{{"role", "system"}, {"content", request.system}});
  }
  for (const Message& message : request.messages) messages.push_back(to_json(message));
  for (const Tool& tool : request.tools) {
    tools.push_back(function_entry(
        {},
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
  http::HttpRequest http = openai_route(endpoint, "/chat/completions");
  http.body = json::write(std::move(body));
  return http;
}

Reply read_reply(const Value& body) {
  const Value& choice = body["choices"].at(0);
  const Value& message = choice["message"];
  if (!message.is_map()) throw ValueError("the reply has no message");
  Reply reply{
      {.role = Role::assistant, .text = content_text(message["content"]), .original = {message}},
      {count_of(body["usage"]["prompt_tokens"]), count_of(body["usage"]["completion_tokens"])}};
  const std::string cause = text_of(choice["finish_reason"]), refusal = text_of(message["refusal"]);
  if (cause == "length") reply.stop = Stop::token_limit;
  if (cause == "content_filter" || !refusal.empty()) reply.stop = Stop::refusal;
  if (reply.message.text.empty()) reply.message.text = refusal;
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

}  // namespace

const Dialect chat_completions{"chat_completions", make_request, read_reply};

}  // namespace proctor::model
