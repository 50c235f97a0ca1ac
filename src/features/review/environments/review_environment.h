#pragma once

#include <mutex>

#include "features/review/environments/episode.h"
#include "features/review/environments/workshop.h"

namespace proctor::review {

class ReviewEnvironment : public Environment {
 public:
  explicit ReviewEnvironment(Workshop& workshop) : workshop_(workshop) {}

  Transition reset(const Value& body) override;
  Transition step(const Value& body) override;
  Value state() override;

 private:
  using EpisodePointer = std::shared_ptr<Episode>;

  Workshop::Choice choose(const Reset& reset, const Config& config);
  Value apply(const EpisodePointer& episode, const Action& action, std::optional<Status> patch);

  Workshop& workshop_;
  std::mutex mutex_;  ///< Guards the episodes too. Never held while a sandbox runs.
  EpisodePointer episode_;
  std::size_t position_ = 0;  ///< In `task_order`.
  std::vector<std::string> order_;
};

/// Waits for the sandbox, if the action has a patch.
std::optional<Status> judge_patch(Workshop& workshop, const Task& task, const Action& action);

}  // namespace proctor::review
