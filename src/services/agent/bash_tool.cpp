#include "services/agent/bash_tool.h"

#include <map>

#include "core/base/calendar.h"
#include "core/base/excerpt.h"
#include "core/base/text.h"
#include "core/value/json.h"

namespace proctor::agent {
namespace {

// What the model reads of one command, and what watchers get of it live.
constexpr Bytes output_head = 6_KiB, output_tail = 10_KiB, live_output = 1_MiB;

ToolResult refuse(Value input, std::string_view cause) {
  return {std::move(input), cat(cause, R"(. Call bash with {"command": "..."}.)"), true};
}

ToolResult run_command(const Agent& agent, const Value& input, int step) {
  const std::string& text = input["command"].text();
  const auto emit = [&agent](Value::Map event) {
    if (agent.hooks.on_event) agent.hooks.on_event(std::move(event));
  };
  emit({{"type", "exec"}, {"command", text}, {"at", calendar::iso_now()}});

  Excerpt excerpt(output_head.count, output_tail.count, Excerpt::Unit::bytes);
  std::map<std::string, TextDecoder> decoders;
  std::size_t sent = 0;
  const auto pass_on = [&](std::string_view stream, std::string_view data) {
    excerpt.add(data);
    if (data.empty() || sent >= live_output.count) return;
    sent += data.size();
    const std::string shown = model::without_keys(std::string(data), agent.endpoint);
    emit({{"type", "output"}, {"stream", stream}, {"data", shown}});
  };
  const auto on_output = [&](std::string_view stream, std::string_view data) {
    pass_on(stream, decoders[std::string(stream)].feed(data));
  };
  Shell::Result result =
      agent.shell.run({text, agent.limits.command_timeout, agent.cancel, on_output, step});
  for (auto& [stream, decoder] : decoders) pass_on(stream, decoder.finish());

  std::string output = model::without_keys(excerpt.text(), agent.endpoint);
  const auto add_line = [&output](std::string_view line) {
    output += cat(output.empty() || output.ends_with('\n') ? "" : "\n", line);
  };
  if (result.exit_code.value_or(0) != 0) add_line(cat("[exit code ", *result.exit_code, ']'));
  if (result.timed_out) {
    add_line(cat("[stopped after ", to_string(agent.limits.command_timeout), ']'));
  } else if (!result.exit_code) {
    add_line("[stopped before it ended]");
  }
  result.details.emplace(result.details.begin(), "exitCode",
                         result.exit_code ? Value(*result.exit_code) : Value());
  return {input, std::move(output), false, std::move(result.details)};
}

}  // namespace

model::Tool bash_tool() {
  const auto property = [](const char* type, const char* description) {
    return Value::Map{{"type", type}, {"description", description}};
  };
  const Value::Map properties{
      {"command", property("string", "The command to run.")},
      {"restart", property("boolean", "Set it, instead of a command, to get a new shell.")}};
  return {"bash",
          "Runs a command in a lasting bash, whose folder and variables carry over. There is no "
          "terminal and no input. Long output is cut in the middle.",
          Value::Map{{"type", "object"}, {"properties", properties}}};
}

ToolResult use_tool(const Agent& agent, const model::ToolCall& call, int step) {
  Value input;
  const Value unreadable = Value::Map{{"arguments", shorten(call.arguments, 2000)}};
  try {
    input = json::parse(call.arguments);
  } catch (const ValueError& error) {
    return refuse(unreadable, cat("The arguments could not be read: ", error.what()));
  }
  if (!input.is_map()) return refuse(unreadable, "The arguments must be a JSON object");
  if (call.name != "bash") return refuse(input, cat("There is no tool named '", call.name, "'"));

  const bool restart =
      input["restart"].kind() == Value::Kind::boolean && input["restart"].boolean();
  const bool has_command = input["command"].is_string() && !trim(input["command"].text()).empty();
  if (!restart && !has_command) return refuse(input, "There is no command");
  if (has_command && input["command"].text().find('\0') != std::string::npos) {
    return refuse(input, "A command cannot hold a NUL character");
  }
  if (restart) agent.shell.restart();
  return has_command ? run_command(agent, input, step) : ToolResult{input, "The shell is new."};
}

}  // namespace proctor::agent
