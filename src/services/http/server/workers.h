#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

#include "core/base/units.h"

namespace proctor::server {

/// Threads for work that blocks. One is started whenever none is free, and ends when it has been
/// idle for a while.
class Workers {
 public:
  Workers() = default;
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  /// Waits for all work.
  ~Workers();

  /// `work` must not throw.
  void submit(std::function<void()> work);

  /// False if some work is still under way after `patience`.
  bool wait_until_idle(Seconds patience);

 private:
  void serve();

  std::mutex mutex_;
  std::condition_variable work_came_, work_ended_;
  std::deque<std::function<void()>> queue_;
  std::size_t threads_ = 0, busy_ = 0;
  bool closing_ = false;
};

}  // namespace proctor::server
