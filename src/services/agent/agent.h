#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "services/agent/conversation.h"
#include "services/agent/model/chat.h"
#include "services/agent/shell.h"

// A model works on a task with a `bash` tool. Steps and events are JSON objects in the shape of
// Boxline's agent runs.
namespace proctor::agent {

/// They apply to one call of `run`, not to the whole conversation.
struct Limits {
  std::optional<int> max_steps = 30;   ///< Model turns.
  std::optional<double> max_cost_usd;  ///< Has no effect unless the endpoint has a price.
  int max_consecutive_errors = 5;
  Seconds command_timeout{120};
};

struct UserMessage {
  std::string id, text;
  std::string sent_at;  ///< ISO 8601.
};

/// All are optional, and are called on the thread of `run`.
struct Hooks {
  /// A finished step of type `tool`, `text` or `message`. The conversation already holds it, so
  /// this is the moment to save both.
  std::function<void(const Value& step)> on_step;
  /// Live events of type `thought`, `exec` and `output`.
  std::function<void(const Value& event)> on_event;
  /// Gives each message once. Asked before each model turn.
  std::function<std::vector<UserMessage>()> take_messages;
  /// Asked between actions. True makes `run` return `paused`.
  std::function<bool()> should_pause;
  std::function<void(const std::string& cause, Seconds delay)> on_retry;
};

enum class Ending {
  completed,
  paused,
  canceled,
  max_steps,
  max_cost,
  too_many_errors,
  no_progress,  ///< The same call gave the same result five times running.
  output_invalid,
  model_error,
  model_key_rejected,
  refusal,
  token_limit,     ///< The final answer was cut off, also at a second try.
  context_full,    ///< Even after older output was cut down.
  command_failed,  ///< Of an agent that is the user's own program.
};

/// From `max_steps` on, this is a failed run's `errorCode`.
std::string_view name(Ending ending);

/// Whether it is one of the four limits, after which `run` may be called again.
bool is_limit(Ending ending);

struct Outcome {
  Ending ending = Ending::completed;
  Value result;             ///< If completed: the final text, or the value that fits the schema.
  std::string result_text;  ///< The final text or a summary; at a limit, how far the work got.
  std::string error;        ///< Empty if completed, paused or canceled.
};

struct Agent {
  model::Endpoint endpoint;
  Shell& shell;
  Limits limits;
  Hooks hooks;
  std::stop_token cancel;  ///< Also ends a model call or a command that is under way.
};

/// Starts or continues the conversation. Whatever the shell or a hook throws passes through, and
/// leaves a conversation that can be continued.
Outcome run(const Agent& agent, Conversation& conversation);

/// `{inputTokens, outputTokens, costUsd}`; the cost is null without a price.
Value usage_json(const model::Usage& usage, const std::optional<model::Price>& price);

}  // namespace proctor::agent
