#include "features/review/environments/code_environment.h"

#include "core/base/text.h"

namespace proctor::review {
namespace {

Value::Map describe(const std::string& episode_id, const PreparedProblem& prepared) {
  const Problem& problem = prepared.problem();
  std::string prompt = problem.statement.empty() ? problem.prompt : problem.statement;
  for (const std::string& name : prepared.entry_points()) {
    if (!contains(prompt, name + '(')) prompt += cat("\nDefine `", name, "`.");
  }
  return {{"episode_id", episode_id},
          {"task_id", problem.id},
          {"prompt", prompt},
          {"entry_points", Value::strings(prepared.entry_points())}};
}

Candidate read_attempt(const Value& body) {
  const FieldReader fields = typed_fields(body);
  fields.allow_only({"code", "language", "metadata"});
  return {.text = fields.required_text("code"),
          .language = fields.text("language").value_or("python")};
}

}  // namespace

Transition CodeEnvironment::reset(const Value& body) {
  return {.later = [this, reset = read_reset(body)] { return begin(reset); }};
}

Value CodeEnvironment::begin(const Reset& reset) {
  ProblemBank& bank = workshop_.bank();
  std::size_t index = 0;
  if (!reset.task_id) {
    index = (reset.seed ? scramble(*reset.seed) : position_++) % bank.problems().entries().size();
  } else {
    try {
      index = bank.problems().find(*reset.task_id);
    } catch (const InputError&) {
      throw UnknownTask(cat("task_id: there is no problem '", shorten(*reset.task_id, 80), "'"));
    }
  }
  const auto round = std::make_shared<Round>(Round{reset.episode_id, bank.prepared(index)});
  const std::lock_guard lock(mutex_);
  round_ = round;
  return Value::Map{
      {"observation", describe(round->id, *round->problem)}, {"reward", 0.0}, {"done", false}};
}

Transition CodeEnvironment::step(const Value& body) {
  const std::lock_guard lock(mutex_);
  if (round_ && round_->reward) throw EpisodeOver();
  return {.later = [this, round = round_, code = read_attempt(body)] {
    if (round) return attempt(round, code);
    begin(read_reset({}));
    std::unique_lock relock(mutex_);
    const std::shared_ptr<Round> first = round_;
    relock.unlock();
    return attempt(first, code);
  }};
}

Value CodeEnvironment::attempt(const std::shared_ptr<Round>& round, const Candidate& attempt) {
  try {
    require_language(round->problem->problem().language, language_named(attempt.language));
  } catch (const InputError& error) {
    throw InputError(cat("language: ", error.what()));
  }
  const Verdict verdict = workshop_.judge_sealed([&](Judge& judge, const RunSettings& settings) {
    return judge_attempt(judge, *round->problem, attempt, settings);
  });
  const std::lock_guard lock(mutex_);
  if (round->reward) throw EpisodeOver();
  round->reward = verdict.status == Status::passed ? 1 : 0;
  Value::Map observation = describe(round->id, *round->problem);
  observation.insert(observation.end(), {{"status", name(verdict.status)},
                                         {"passed", verdict.passed()},
                                         {"total", verdict.cases.size()},
                                         {"integrity", name(verdict.integrity)}});
  return Value::Map{{"observation", observation}, {"reward", *round->reward}, {"done", true}};
}

Value CodeEnvironment::state() {
  const std::lock_guard lock(mutex_);
  const bool done = round_ && round_->reward;
  return Value::Map{{"episode_id", round_ ? Value(round_->id) : Value()},
                    {"step_count", done ? 1 : 0},
                    {"task_id", round_ ? Value(round_->problem->problem().id) : Value()},
                    {"score", done ? *round_->reward : 0.0},
                    {"done", done}};
}

}  // namespace proctor::review
