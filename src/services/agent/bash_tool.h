#pragma once

#include "services/agent/agent.h"

namespace proctor::agent {

model::Tool bash_tool();

struct ToolResult {
  Value input = Value::Map{};
  std::string output;
  bool is_error = false;  ///< The call was malformed. A failing command is no error.
  Value shell;            ///< The step's `shell` object, or null if no command ran.
};

/// Carries out any call that a model made; `step` is the `n` that its step will have.
ToolResult use_tool(const Agent& agent, const model::ToolCall& call, int step);

}  // namespace proctor::agent
