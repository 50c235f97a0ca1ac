#include "services/agent/conversation.h"

#include <algorithm>
#include <array>

namespace proctor::agent {
namespace {

constexpr std::array<std::string_view, 3> roles = {"user", "assistant", "tool"};

Value save_usage(const model::Usage& usage) {
  return Value::List{usage.input_tokens, usage.output_tokens};
}

model::Usage load_usage(const Value& saved) {
  return {saved.at(0).integer(), saved.at(1).integer()};
}

Value save_message(const model::Message& message) {
  Value::List calls;
  for (const model::ToolCall& call : message.calls) {
    calls.push_back(Value::strings({call.id, call.name, call.arguments}));
  }
  return Value::Map{{"role", roles.at(static_cast<std::size_t>(message.role))},
                    {"text", message.text},
                    {"calls", std::move(calls)},
                    {"callId", message.call_id},
                    {"isError", message.is_error},
                    {"original", message.original},
                    {"dialect", message.dialect}};
}

model::Message load_message(const Value& saved) {
  const auto* role = std::ranges::find(roles, saved["role"].text());
  if (role == roles.end()) throw ValueError("a saved message has an unknown role");
  model::Message message{.role = static_cast<model::Role>(role - roles.begin()),
                         .text = saved["text"].text(),
                         .call_id = saved["callId"].text(),
                         .is_error = saved["isError"].boolean()};
  // Version 0.1.0 kept only Anthropic's thinking blocks.
  const bool is_whole = saved["dialect"].is_string();
  message.original = saved[is_whole ? "original" : "reasoning"].items();
  message.dialect = is_whole ? saved["dialect"].text() : "anthropic";
  for (const Value& call : saved["calls"].items()) {
    message.calls.push_back({call.at(0).text(), call.at(1).text(), call.at(2).text()});
  }
  return message;
}

}  // namespace

Value save(const Conversation& conversation) {
  Value::List messages;
  for (const model::Message& message : conversation.messages) {
    messages.push_back(save_message(message));
  }
  return Value::Map{{"task", conversation.task},
                    {"schema", conversation.schema},
                    {"messages", std::move(messages)},
                    {"usage", save_usage(conversation.usage)},
                    {"unreported", save_usage(conversation.unreported)},
                    {"steps", conversation.steps},
                    {"repairAsked", conversation.repair_asked},
                    {"callsWaiting", conversation.calls_waiting}};
}

Conversation load_conversation(const Value& saved) {
  Conversation conversation{.task = saved["task"].text(),
                            .schema = saved["schema"],
                            .usage = load_usage(saved["usage"]),
                            .unreported = load_usage(saved["unreported"]),
                            .steps = static_cast<int>(saved["steps"].integer()),
                            .repair_asked = saved["repairAsked"].boolean(),
                            .calls_waiting = saved["callsWaiting"].boolean()};
  for (const Value& message : saved["messages"].items()) {
    conversation.messages.push_back(load_message(message));
  }
  return conversation;
}

}  // namespace proctor::agent
