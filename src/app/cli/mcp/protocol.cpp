#include "app/cli/mcp/protocol.h"

#include <algorithm>
#include <array>
#include <cstdio>

#include "app/cli/terminal.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/value/json.h"
#include "services/agent/schema.h"

namespace proctor::cli::mcp {
namespace {

constexpr Bytes longest_message = 64_MiB;
constexpr std::array<std::string_view, 4> revisions = {"2025-11-25", "2025-06-18", "2025-03-26",
                                                       "2024-11-05"};

enum Code {
  parse_error = -32700,
  invalid_request = -32600,
  no_such_method = -32601,
  invalid_parameters = -32602
};

struct Refusal {
  Code code;
  std::string message;
};

Value greeting(const FieldReader& parameters) {
  const std::string asked = parameters.text("protocolVersion").value_or("");
  return Value::Map{
      {"protocolVersion", std::ranges::count(revisions, asked) > 0 ? asked : revisions.front()},
      {"capabilities", Value::Map{{"tools", Value::Map{}}}},
      {"serverInfo", Value::Map{{"name", "proctor"}, {"version", PROCTOR_VERSION}}}};
}

Value listing(const std::vector<Tool>& tools) {
  Value::List listed;
  for (const Tool& tool : tools) {
    listed.emplace_back(Value::Map{{"name", tool.name},
                                   {"description", tool.description},
                                   {"inputSchema", tool.input_schema}});
  }
  return Value::Map{{"tools", listed}};
}

Value use_tool(const std::vector<Tool>& tools, const FieldReader& parameters) {
  const std::string name = parameters.required_text("name");
  const auto tool = std::ranges::find(tools, name, &Tool::name);
  if (tool == tools.end()) throw InputError(cat("there is no tool '", shorten(name, 60), '\''));
  const auto content = [](std::string text) {
    return Value::List{Value::Map{{"type", "text"}, {"text", std::move(text)}}};
  };
  try {
    const FieldReader arguments(parameters.entries("arguments"));
    const std::vector<std::string> faults =
        agent::mismatches(arguments.object(), tool->input_schema);
    if (!faults.empty()) throw InputError(join(faults, "; "));
    const Value result = tool->call(arguments);
    return Value::Map{{"content", content(json::write(result))},
                      {"structuredContent", result},
                      {"isError", false}};
  } catch (const std::runtime_error& error) {
    return Value::Map{{"content", content(error.what())}, {"isError", true}};
  }
}

Value result_of(const std::vector<Tool>& tools, const Value& message) {
  if (!message["method"].is_string()) throw Refusal{invalid_request, "a request needs a method"};
  const std::string& method = message["method"].text();
  try {
    const FieldReader parameters(FieldReader(message).entries("params"));
    if (method == "initialize") return greeting(parameters);
    if (method == "ping") return Value::Map{};
    if (method == "tools/list") return listing(tools);
    if (method == "tools/call") return use_tool(tools, parameters);
  } catch (const InputError& error) {
    throw Refusal{invalid_parameters, error.what()};
  }
  throw Refusal{no_such_method, cat("there is no method '", shorten(method, 60), '\'')};
}

void answer(const std::vector<Tool>& tools, const std::string& line) {
  Value id;
  Value::Map reply{{"jsonrpc", "2.0"}};
  const auto refuse = [&](const Refusal& refusal) {
    reply.emplace_back("error", Value::Map{{"code", static_cast<int>(refusal.code)},
                                           {"message", refusal.message}});
  };
  try {
    if (line.size() > longest_message.count)
      throw ValueError("the message is larger than " + to_string(longest_message));
    const Value message = json::parse(without_bom(line));
    // A notification gets no answer.
    if (message.is_map() && message.find("id") == nullptr) return;
    id = message["id"];
    reply.emplace_back("result", result_of(tools, message));
  } catch (const ValueError& error) {
    refuse({parse_error, error.what()});
  } catch (const Refusal& refusal) {
    refuse(refusal);
  }
  reply.emplace_back("id", id);
  print(json::write(std::move(reply)) + '\n');
}

}  // namespace

void serve(const std::vector<Tool>& tools) {
  std::string line;
  for (int byte = 0; byte != EOF;) {
    byte = std::getchar();
    if (byte != '\n' && byte != EOF) {
      if (line.size() <= longest_message.count) line += static_cast<char>(byte);
      continue;
    }
    if (!trim(line).empty()) answer(tools, line);
    line.clear();
  }
}

}  // namespace proctor::cli::mcp
