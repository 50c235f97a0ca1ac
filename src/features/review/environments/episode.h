#pragma once

#include <memory>
#include <optional>

#include "features/review/environments/task.h"
#include "features/review/rubric/scorecard.h"

namespace proctor::review {

/// One review of one task. For one thread at a time.
class Episode {
 public:
  Episode(std::string id, TaskPointer task, std::shared_ptr<const Config> config);

  const Task& task() const { return *task_; }
  bool done() const { return done_; }

  /// `{observation, reward, done}` before the first step.
  Value opening() const;
  /// The same after this action. `patch` is the status of its patch, if it has one.
  Value step(const Action& action, std::optional<Status> patch);

  Value state() const;
  Value summary() const;  ///< For the history.

 private:
  Value transition(std::string feedback, Value reward, Value::List finding_results = {}) const;

  std::string id_;
  TaskPointer task_;
  std::shared_ptr<const Config> config_;
  Scorecard scorecard_;
  Value::List hints_;
  std::int64_t steps_ = 0;
  bool done_ = false;
};

/// The score of an action as a whole review, from 0 to 1, with its parts.
Value grade(const Task& task, const Config& config, const Action& action,
            std::optional<Status> patch);

}  // namespace proctor::review
