#include "services/agent/agent.h"

#include <algorithm>
#include <array>

#include "core/base/calendar.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "services/agent/answer.h"
#include "services/agent/bash_tool.h"
#include "services/agent/prompt.h"

namespace proctor::agent {
namespace {

constexpr int most_repeats = 5;

using model::Role;

double cost(const model::Usage& usage, const model::Price& price) {
  return (static_cast<double>(usage.input_tokens) * price.input +
          static_cast<double>(usage.output_tokens) * price.output) /
         1e6;
}

void add(model::Usage& sum, const model::Usage& part) {
  sum.input_tokens += part.input_tokens;
  sum.output_tokens += part.output_tokens;
}

/// One call of `run`.
class Stretch {
 public:
  Stretch(const Agent& agent, Conversation& conversation) : agent_(agent), talk_(conversation) {}

  Outcome run() {
    if (!std::exchange(talk_.calls_waiting, false)) {
      // A call that was under way may have had its effect, so the model decides what to repeat.
      abandon_calls("The run was interrupted. This call may not have run.");
    }
    while (true) {
      if (agent_.cancel.stop_requested()) return {Ending::canceled};
      const std::optional<model::ToolCall> call = next_call();
      if (std::optional<Outcome> limit = limit_reached(call.has_value())) return *limit;
      if (agent_.hooks.should_pause && agent_.hooks.should_pause()) {
        talk_.calls_waiting = call.has_value();
        return {Ending::paused};
      }
      if (call) {
        carry_out(*call);
        continue;
      }
      deliver_messages();
      const model::Reply reply = ask_model();
      std::optional<Outcome> end;
      if (reply.stop != model::Stop::finished) {
        end = handle_unfinished(reply);
      } else {
        cut_off_ = false;
        if (reply.message.calls.empty()) end = conclude(reply);
      }
      if (end) return *end;
    }
  }

 private:
  /// The model's last reply, and how many of its calls have a result.
  std::pair<const model::Message*, std::size_t> last_reply() const {
    const auto& all = talk_.messages;
    const auto found =
        std::ranges::find(all.rbegin(), all.rend(), Role::assistant, &model::Message::role);
    if (found == all.rend()) return {nullptr, 0};
    return {&*found, std::ranges::count(all.rbegin(), found, Role::tool, &model::Message::role)};
  }

  std::optional<model::ToolCall> next_call() const {
    const auto [reply, answered] = last_reply();
    if (reply == nullptr || answered >= reply->calls.size()) return std::nullopt;
    return reply->calls[answered];
  }

  void abandon_calls(const std::string& cause) {
    while (const std::optional<model::ToolCall> call = next_call()) {
      talk_.messages.push_back(
          {.role = Role::tool, .text = cause, .call_id = call->id, .is_error = true});
    }
  }

  std::optional<Outcome> limit_reached(bool call_waits) const {
    const Limits& limits = agent_.limits;
    if (errors_ >= limits.max_consecutive_errors) {
      return stopped(Ending::too_many_errors, cat(errors_, " tool calls in a row were malformed"));
    }
    if (repeats_ >= most_repeats) {
      return stopped(Ending::no_progress,
                     cat("the same call gave the same result ", repeats_, " times running"));
    }
    if (call_waits) return std::nullopt;
    if (limits.max_steps && turns_ >= *limits.max_steps) {
      return stopped(Ending::max_steps, cat("the limit of ", turns_, " steps was reached"));
    }
    const auto& price = agent_.endpoint.price;
    if (limits.max_cost_usd && price && cost(used_, *price) >= *limits.max_cost_usd) {
      return stopped(Ending::max_cost, cat("the limit of $", *limits.max_cost_usd, " was reached"));
    }
    return std::nullopt;
  }

  Outcome stopped(Ending ending, const std::string& cause) const {
    std::string text = cat("Stopped, as ", cause, ". Steps so far: ", talk_.steps, '.');
    if (const model::Message* reply = last_reply().first) {
      const std::string& last = reply->calls.empty() ? reply->text : reply->calls.back().arguments;
      text += cat(" The last: ", shorten(trim(last), 300));
    }
    return {ending, {}, text + " The task is not finished, and no answer was given.", cause};
  }

  model::Reply ask_model() {
    while (true) {
      model::Request request = make_request(talk_);
      request.stop = agent_.cancel;
      request.on_retry = agent_.hooks.on_retry;
      try {
        model::Reply reply = model::chat(agent_.endpoint, request);
        note_reply(reply);
        return reply;
      } catch (const model::ModelError& error) {
        if (error.cause != model::ModelError::Cause::context_full || !make_room(talk_)) throw;
      }
    }
  }

  void note_reply(const model::Reply& reply) {
    ++turns_;
    for (model::Usage* sum : {&used_, &talk_.usage, &talk_.unreported}) add(*sum, reply.usage);
    talk_.messages.push_back(reply.message);
    const std::string_view thought = trim(reply.message.text);
    if (agent_.hooks.on_event && !reply.message.calls.empty() && !thought.empty()) {
      agent_.hooks.on_event(
          Value::Map{{"type", "thought"}, {"text", thought}, {"at", calendar::iso_now()}});
    }
  }

  void carry_out(const model::ToolCall& call) {
    const auto start = Clock::now();
    const ToolResult result = use_tool(agent_, call, talk_.steps + 1);
    const auto took = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start);
    const std::string exchange = cat(call.name, json::write(result.input), result.output);
    repeats_ = exchange == std::exchange(last_exchange_, exchange) ? repeats_ + 1 : 1;
    errors_ = result.is_error ? errors_ + 1 : 0;

    Value::Map step{{"name", call.name},
                    {"input", result.input},
                    {"output", result.output},
                    {"isError", result.is_error},
                    {"ms", took.count()}};
    if (!result.shell.is_null()) step.emplace_back("shell", result.shell);
    const auto [reply, answered] = last_reply();
    if (answered == 0 && !trim(reply->text).empty())
      step.emplace_back("thought", trim(reply->text));
    const bool first = answered == 0;
    talk_.messages.push_back({Role::tool, result.output, {}, call.id, result.is_error});
    record("tool", std::move(step), first);
  }

  bool deliver_messages() {
    if (!agent_.hooks.take_messages) return false;
    const std::vector<UserMessage> messages = agent_.hooks.take_messages();
    for (const UserMessage& message : messages) {
      talk_.messages.push_back({.text = message.text});
      record("message",
             {{"id", message.id},
              {"from", "user"},
              {"text", message.text},
              {"sentAt", message.sent_at},
              {"delivered", true}},
             false);
    }
    return !messages.empty();
  }

  /// Half a call never runs. The model gets one more try after a reply that was cut off.
  std::optional<Outcome> handle_unfinished(const model::Reply& reply) {
    using model::Stop;
    const std::string cause = describe_stop(reply);
    record("text", {{"text", reply.message.text}}, true);
    abandon_calls(cat("Not run: ", cause, '.'));
    if (reply.stop == Stop::refusal) return Outcome{.ending = Ending::refusal, .error = cause};
    const bool is_full = reply.stop == Stop::context_full;
    if (std::exchange(cut_off_, true) || (is_full && !make_room(talk_))) {
      return Outcome{.ending = is_full ? Ending::context_full : Ending::token_limit,
                     .error = cause};
    }
    talk_.messages.push_back({.text = cat("Note: ", cause, ". Try again, in smaller pieces.")});
    return std::nullopt;
  }

  /// Nothing if the model is to go on.
  std::optional<Outcome> conclude(const model::Reply& reply) {
    const std::string& text = reply.message.text;
    record("text", {{"text", text}}, true);
    // What the user said in the meantime may change the answer.
    if (deliver_messages()) return std::nullopt;
    if (talk_.schema.is_null()) return Outcome{Ending::completed, text, text};

    Answer answer = read_answer(text, talk_.schema);
    if (answer.problems.empty()) return Outcome{Ending::completed, answer.value, answer.summary};
    if (std::exchange(talk_.repair_asked, true)) {
      return Outcome{.ending = Ending::output_invalid,
                     .error = "the answer does not fit the schema: " + join(answer.problems, "; ")};
    }
    talk_.messages.push_back({.text = repair_request(answer.problems)});
    return std::nullopt;
  }

  void record(const char* type, Value::Map step, bool carries_usage) {
    step.insert(step.begin(), {{"type", type}, {"n", ++talk_.steps}, {"at", calendar::iso_now()}});
    if (carries_usage) {
      step.emplace_back("usage",
                        usage_json(std::exchange(talk_.unreported, {}), agent_.endpoint.price));
    }
    if (agent_.hooks.on_step) agent_.hooks.on_step(std::move(step));
  }

  const Agent& agent_;
  Conversation& talk_;
  model::Usage used_;
  int turns_ = 0, errors_ = 0, repeats_ = 0;
  bool cut_off_ = false;  ///< The previous reply did not finish.
  std::string last_exchange_;
};

}  // namespace

std::string_view name(Ending ending) {
  constexpr std::array<std::string_view, 14> names = {
      "completed",       "paused",      "canceled",       "max_steps",     "max_cost",
      "too_many_errors", "no_progress", "output_invalid", "model_error",   "model_key_rejected",
      "refusal",         "token_limit", "context_full",   "command_failed"};
  return names.at(static_cast<std::size_t>(ending));
}

bool is_limit(Ending ending) {
  return ending >= Ending::max_steps && ending <= Ending::no_progress;
}

Outcome run(const Agent& agent, Conversation& conversation) {
  using Cause = model::ModelError::Cause;
  try {
    return Stretch(agent, conversation).run();
  } catch (const model::ModelError& error) {
    if (error.cause == Cause::stopped) return {Ending::canceled};
    if (error.cause == Cause::context_full)
      return {.ending = Ending::context_full, .error = error.what()};
    const bool rejected = error.cause == Cause::key_rejected;
    return {.ending = rejected ? Ending::model_key_rejected : Ending::model_error,
            .error = error.what()};
  }
}

Value usage_json(const model::Usage& usage, const std::optional<model::Price>& price) {
  return Value::Map{{"inputTokens", usage.input_tokens},
                    {"outputTokens", usage.output_tokens},
                    {"costUsd", price ? Value(cost(usage, *price)) : Value()}};
}

}  // namespace proctor::agent
