#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/units.h"
#include "core/value/value.h"
#include "services/agent/model/endpoint.h"

namespace proctor::model {

enum class Role { user, assistant, tool };

struct ToolCall {
  std::string id, name;
  std::string arguments;  ///< As the model wrote them, so not always JSON.
};

struct Message {
  Role role = Role::user;
  std::string text;
  std::vector<ToolCall> calls;  ///< Of an assistant.
  std::string call_id;          ///< Of a tool: the call that it answers.
  bool is_error = false;        ///< Of a tool.
  Value::List reasoning;        ///< Signed blocks that Anthropic's API wants back unchanged.
};

struct Tool {
  std::string name, description;
  Value parameters;  ///< A JSON Schema of an object.
};

struct Request {
  std::string system;
  std::vector<Message> messages;
  std::vector<Tool> tools;
  std::optional<double> temperature;
  std::optional<int> max_tokens;
  Seconds timeout{600};  ///< For each attempt.
  int retries = 4;       ///< After 408, 409, 429, 5xx or a broken connection.
  std::stop_token stop;  ///< Makes `chat` throw a ModelError soon.
  std::function<void(const std::string& cause, Seconds delay)> on_retry;
};

struct Usage {
  std::int64_t input_tokens = 0, output_tokens = 0;
};

struct Reply {
  Message message;
  Usage usage;
  bool cut_short = false;  ///< It ran into the limit of tokens.
};

/// Its message never holds a key.
class ModelError : public JudgeError {
 public:
  enum class Cause { failed, key_rejected, context_full, stopped };
  ModelError(Cause cause, const std::string& message) : JudgeError(message), cause(cause) {}

  Cause cause;
};

/// One completion. Any number of threads may call it. Throws ModelError.
Reply chat(const Endpoint& endpoint, const Request& request);

}  // namespace proctor::model
