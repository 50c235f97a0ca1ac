#pragma once

#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <vector>

#include "core/base/bounded_cache.h"
#include "services/dataset/prepared.h"
#include "services/dataset/problem_set.h"

namespace proctor {

/// Prepares the problems of a batch as its threads ask for them, several small ones at a time, and
/// lets each go after its last use. Past a budget of memory it also lets go of those that have
/// waited longest, and prepares them again when they are next needed.
class ProblemPool {
 public:
  struct Demand {
    std::size_t problem;  ///< Its index in the set.
    std::size_t uses;
  };

  /// `demands` has each problem once, in the order in which they are first needed.
  ProblemPool(Judge& judge, const ProblemSet& problems, PrepareOptions options,
              const std::vector<Demand>& demands);

  /// Counts as one use. Throws what preparing the problem threw.
  std::shared_ptr<const PreparedProblem> take(std::size_t problem);

  /// Counts as one use, for which the problem is not needed after all.
  void skip(std::size_t problem);

 private:
  enum class State { untouched, preparing, done };

  struct Slot {
    std::size_t problem, uses_left;
    std::size_t text_so_far;  ///< The size of its row and of all those before it.
    State state = State::untouched;
    std::exception_ptr error;
  };

  void prepare_from(std::size_t first, std::unique_lock<std::mutex>& lock);
  std::vector<std::size_t> claim_from(std::size_t first);

  Judge& judge_;
  const ProblemSet& problems_;
  PrepareOptions options_;
  std::vector<std::size_t> slot_of_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Slot> slots_;
  std::size_t next_untouched_ = 0;
  BoundedCache<std::size_t, const PreparedProblem> prepared_;  ///< By the index in the set.
};

}  // namespace proctor
