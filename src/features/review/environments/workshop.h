#pragma once

#include <atomic>
#include <optional>
#include <semaphore>

#include "features/review/environments/archive.h"
#include "features/review/environments/environment.h"
#include "features/review/environments/problem_bank.h"

namespace proctor::review {

struct Sources {
  std::string tasks, problems;  ///< Paths; either may be empty.
};

/// The paths that hold answers, to be hidden from patches. This program is one of them.
std::vector<std::string> paths_with_answers(const Sources& sources);

/// What all sessions of both environments share. Any number of threads may use it.
class Workshop {
 public:
  /// Throws InputError for a broken task or problem set.
  Workshop(Judge& judge, RunSettings settings, const Sources& sources, store::Database* database);

  Archive& archive() { return archive_; }
  const std::vector<TaskPointer>& tasks() const { return tasks_; }

  /// Throws UnknownTask if there is no problem set.
  ProblemBank& bank();

  /// A task at hand, or the seed of one that `bank` generates.
  struct Choice {
    TaskPointer task;
    std::uint64_t seed = 0;
  };
  /// In any letter case. Throws UnknownTask. Without a seed, "generated" is a new one each time.
  Choice choose(const std::string& id, std::optional<std::uint64_t> seed = {});
  bool knows(const std::string& id) const;

  // These wait for the sandbox or the disk.
  TaskPointer fetch(const Choice& choice);
  /// Checks the task ids too. Throws an InputError that names the field.
  Config configure(const Value& body);
  /// Calls `run` with the settings of a sealed run. Every failure is a JudgeError.
  Verdict judge_sealed(const std::function<Verdict(Judge&, const RunSettings&)>& run);

 private:
  TaskPointer find(std::string_view id) const;

  Judge& judge_;
  RunSettings settings_;
  std::vector<TaskPointer> tasks_;
  std::optional<ProblemBank> bank_;
  Archive archive_;
  std::atomic<std::uint64_t> next_seed_ = 0;
  std::counting_semaphore<> free_lanes_;
};

}  // namespace proctor::review
