#pragma once

#include <atomic>
#include <stdexcept>

namespace proctor::sandbox {

/// Nobody wants the result any more. Neither a verdict nor a fault.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("the request was cancelled") {}
};

/// While one lives, every wait of its thread for a job throws Cancelled once `flag` is set, which
/// ends that job. Any thread may set the flag.
class CancellationScope {
 public:
  explicit CancellationScope(const std::atomic<bool>& flag);
  CancellationScope(const CancellationScope&) = delete;
  CancellationScope& operator=(const CancellationScope&) = delete;
  ~CancellationScope();

  static void check();

 private:
  const std::atomic<bool>* outer_;
};

}  // namespace proctor::sandbox
