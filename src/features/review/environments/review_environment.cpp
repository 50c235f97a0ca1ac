#include "features/review/environments/review_environment.h"

namespace proctor::review {

std::optional<Status> judge_patch(Workshop& workshop, const Task& task, const Action& action) {
  if (!action.patch) return std::nullopt;
  return workshop
      .judge_sealed([&](Judge& judge, RunSettings settings) {
        settings.fail_fast = true;
        return task.run_tests(judge, *action.patch, settings);
      })
      .status;
}

Workshop::Choice ReviewEnvironment::choose(const Reset& reset, const Config& config) {
  if (reset.task_id) return workshop_.choose(*reset.task_id, reset.seed);
  const std::lock_guard lock(mutex_);
  if (order_ != config.task_order) {
    order_ = config.task_order;
    position_ = 0;
  }
  return workshop_.choose(order_[position_++ % order_.size()], reset.seed);
}

Transition ReviewEnvironment::reset(const Value& body) {
  const Reset reset = read_reset(body);
  const std::shared_ptr<const Config> config = workshop_.archive().config();
  const Workshop::Choice choice = choose(reset, *config);
  const auto begin = [this, id = reset.episode_id, config, choice] {
    const auto episode = std::make_shared<Episode>(id, workshop_.fetch(choice), config);
    const std::lock_guard lock(mutex_);
    episode_ = episode;
    return episode->opening();
  };
  return choice.task ? Transition{begin()} : Transition{.later = begin};
}

Transition ReviewEnvironment::step(const Value& body) {
  Action action = read_action(body);
  std::unique_lock lock(mutex_);
  const EpisodePointer episode = episode_;
  if (episode && episode->done()) throw EpisodeOver();
  lock.unlock();

  if (!episode) {
    const Transition opening = reset({});
    if (!opening.later) return step(body);
    return {.later = [this, opening, body] {
      opening.wait();
      return step(body).wait();
    }};
  }
  if (!action.patch) return {apply(episode, action, std::nullopt)};
  return {.later = [this, episode, action = std::move(action)] {
    return apply(episode, action, judge_patch(workshop_, episode->task(), action));
  }};
}

Value ReviewEnvironment::apply(const EpisodePointer& episode, const Action& action,
                               std::optional<Status> patch) {
  const std::lock_guard lock(mutex_);
  Value transition = episode->step(action, patch);
  if (episode->done()) workshop_.archive().record(episode->summary());
  return transition;
}

Value ReviewEnvironment::state() {
  const std::lock_guard lock(mutex_);
  if (episode_) return episode_->state();
  return Value::Map{
      {"episode_id", {}}, {"step_count", 0}, {"task_id", {}}, {"score", 0.0}, {"done", false}};
}

}  // namespace proctor::review
