#include "services/agent/prompt.h"

#include "core/base/excerpt.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "services/agent/bash_tool.h"

namespace proctor::agent {
namespace {

constexpr std::size_t short_enough = 1000;
constexpr std::size_t kept_at_each_end = 150;

std::string system_prompt(const Value& schema) {
  const std::string_view role =
      "You carry out a task in a Linux sandbox, with the bash tool. Nobody can answer questions, "
      "so work until the task is done, and check your work. Report only what you have seen. "
      "A reply without a tool call ends your work and is your final answer.";
  if (schema.is_null()) return std::string(role);
  return cat(role,
             " It must be one sentence that sums up the work, and then a ```json block with a "
             "value that fits this JSON Schema:\n",
             json::write(schema));
}

std::string cut_down(std::string_view text) {
  Excerpt excerpt(kept_at_each_end, kept_at_each_end, Excerpt::Unit::bytes);
  excerpt.add(valid_text(text));
  return excerpt.text();
}

}  // namespace

model::Request make_request(const Conversation& conversation) {
  model::Request request{.system = system_prompt(conversation.schema),
                         .messages = {{.text = conversation.task}},
                         .tools = {bash_tool()}};
  request.messages.insert(request.messages.end(), conversation.messages.begin(),
                          conversation.messages.end());
  for (model::Message& message : request.messages) {
    message.text = valid_text(message.text);
    if (message.role == model::Role::tool && message.text.empty()) message.text = "(no output)";
  }
  return request;
}

std::string repair_request(const std::vector<std::string>& problems) {
  return cat("That final answer does not fit the JSON Schema:\n- ", join(problems, "\n- "),
             "\nIf the task is not done, go on with the bash tool. Then answer again, with a "
             "```json block that fits. This is the last try.");
}

bool make_room(Conversation& conversation) {
  std::vector<std::function<void()>> cuts;
  for (model::Message& message : conversation.messages) {
    if (message.role != model::Role::user && message.text.size() > short_enough) {
      cuts.emplace_back([&message] { message.text = cut_down(message.text); });
    }
    for (model::ToolCall& call : message.calls) {
      if (call.arguments.size() <= short_enough) continue;
      cuts.emplace_back([&call] {
        const std::string note =
            cat("# A long command, no longer shown: ", call.arguments.size(), " bytes");
        call.arguments = json::write(Value::Map{{"command", note}});
      });
    }
  }
  for (std::size_t at = 0; 2 * at < cuts.size(); ++at) cuts[at]();
  return !cuts.empty();
}

}  // namespace proctor::agent
