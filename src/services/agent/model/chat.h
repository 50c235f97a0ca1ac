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
  /// An assistant's message as it came, in parts. Services sign their reasoning, and want it back.
  Value::List original;
  std::string dialect;  ///< The wire format of `original`.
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

/// Why the model stopped writing.
enum class Stop { finished, token_limit, context_full, refusal };

struct Reply {
  Message message;
  Usage usage;
  Stop stop = Stop::finished;
};

/// What went wrong, for a reply that did not finish.
std::string describe_stop(const Reply& reply);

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
