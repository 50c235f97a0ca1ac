#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "core/base/units.h"

namespace proctor::request {

class Suite;

/// Work that waits for one of a fixed number of threads, and so for a lane.
class Queue {
 public:
  using Flag = std::shared_ptr<std::atomic<bool>>;

  struct Task {
    std::function<void()> work;  ///< Must not throw.
    Flag cancelled;
    /// While another thread prepares it, later tasks go first. `work` keeps it alive.
    const Suite* suite = nullptr;
  };

  struct Load {
    std::size_t waiting, running;
  };

  explicit Queue(std::size_t jobs) : jobs_(jobs) {}
  /// Drops what waits, and waits for what runs.
  ~Queue();

  /// Takes all the tasks, or none if `most_waiting` already wait.
  bool add(std::vector<Task> tasks, std::size_t most_waiting = SIZE_MAX);

  /// Drops the waiting tasks that have been cancelled.
  void purge();

  /// False if there is still work after `patience`.
  bool wait_until_empty(Seconds patience);

  Load load() const;

 private:
  void serve();

  const std::size_t jobs_;
  mutable std::mutex mutex_;
  std::condition_variable work_came_, emptied_;
  std::deque<Task> waiting_;
  std::size_t running_ = 0;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace proctor::request
