#include "features/review/environments/baseline.h"

#include "core/base/text.h"
#include "features/review/environments/model_reply.h"

namespace proctor::review {
namespace {

std::string system_prompt() {
  return cat(
      "You review Python code. Answer with one JSON object and nothing else:\n"
      R"({"operation": "submit_findings|request_hint|finalize", "findings": [)",
      finding_format,
      R"(], "patched_code": "the whole corrected file, or null"})"
      "\nReport each real defect once, on its line; the code may have none. Wrong findings, "
      "repeated findings and hints lower your score. A patch that fixes every defect raises it. "
      "Use finalize when you have nothing to add.");
}

std::string text_of(const Value& value) { return value.is_string() ? value.text() : ""; }

std::string opening(const Value& observation) {
  return cat(text_of(observation["title"]), '\n', text_of(observation["description"]), '\n',
             numbered(observation["code"].text()));
}

}  // namespace

Value play_task(Connection& environment, const std::string& task_id,
                const BaselineSettings& settings) {
  Value::List steps, rewards;
  Value score = 0.0, error;
  try {
    Value transition = environment.reset(task_id);
    model::Request request{.system = system_prompt(),
                           .messages = {{.text = opening(transition["observation"])}},
                           .temperature = settings.temperature,
                           .max_tokens = settings.max_tokens};
    for (int step = 1; step <= settings.max_steps && !transition["done"].boolean(); ++step) {
      const model::Reply reply = model::chat(settings.endpoint, request);
      const bool cut_short = reply.stop == model::Stop::token_limit;
      if (reply.stop != model::Stop::finished && !cut_short) throw JudgeError(describe_stop(reply));
      const std::optional<Action> understood = action_in_reply(reply.message.text);
      Action action = understood.value_or(Action{});
      // A reply that was cut off gets another turn.
      if (cut_short && action.operation == Operation::finalize) {
        action.operation = Operation::submit_findings;
      }
      // Not for a reply without sense, which would then be paid for code that has no defect.
      if (step == settings.max_steps && understood) action.operation = Operation::finalize;

      transition = environment.step(to_json(action));
      const std::string feedback = text_of(transition["observation"]["feedback"]);
      score = transition["observation"]["score"].real();
      rewards.push_back(transition["reward"]);
      steps.emplace_back(Value::Map{{"step", step},
                                    {"action", to_json(action)},
                                    {"understood", understood.has_value()},
                                    {"cut_off", cut_short},
                                    {"reward", transition["reward"]},
                                    {"feedback", feedback},
                                    {"done", transition["done"]}});
      if (cut_short && step == settings.max_steps) error = describe_stop(reply);
      const char* complaint = cut_short    ? "Your reply was cut off; be brief. "
                              : understood ? ""
                                           : "Your reply was not the JSON object. ";
      request.messages.push_back(reply.message);
      if (reply.message.text.empty()) request.messages.back().text = "…";
      request.messages.push_back({.text = cat(complaint, feedback, " Send only what is new.")});
    }
  } catch (const std::runtime_error& fault) {
    error = model::without_keys(fault.what(), settings.endpoint);
  }
  return Value::Map{{"task_id", task_id},
                    {"steps", steps},
                    {"rewards", rewards},
                    {"score", score},
                    {"error", error}};
}

}  // namespace proctor::review
