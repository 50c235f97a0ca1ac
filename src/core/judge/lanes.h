#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "core/judge/judge.h"
#include "core/judge/lane_pool.h"

namespace proctor {

/// The lanes, and what they share: the toolchains and the tier of isolation.
class Judge::Lanes {
 public:
  explicit Lanes(JudgeOptions options);

  /// Calls `work` with a lane of its own. After a fault the lane is dropped and `work` is called
  /// again: on the next tier where the machine does not allow this one, alone where the machine ran
  /// short of something, and otherwise once more as before.
  void with_lane(const std::function<void(Lane&)>& work);

  const Toolchain& toolchain(const Language& language);
  std::string why_not_namespaces();
  Load load() const { return pool_.load(); }

 private:
  struct Found {
    std::mutex mutex;
    std::unique_ptr<Toolchain> toolchain;
  };

  void attempt(const std::function<void(Lane&)>& work, sandbox::Isolation& isolation, bool alone);
  bool step_down(sandbox::Isolation failed, const std::string& cause);

  const JudgeOptions options_;

  std::mutex mutex_;
  std::map<const Language*, Found> toolchains_;
  sandbox::Isolation isolation_;
  bool isolation_proven_ = false;
  std::string why_not_namespaces_;
  LanePool pool_;  ///< Last, as its lanes use the toolchains.
};

}  // namespace proctor
