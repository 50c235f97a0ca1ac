#pragma once

#include <mutex>

#include "core/judge/judge.h"
#include "core/judge/lane.h"

namespace proctor {

/// The idle lanes, and what they share: the toolchains and the tier of isolation.
class Judge::Lanes {
 public:
  explicit Lanes(JudgeOptions options);

  /// Calls `work` with a lane of its own. After a fault the lane is dropped and `work` is called
  /// again: once on the same tier, or on the next where the machine does not allow this one.
  void with_lane(const std::function<void(Lane&)>& work);

  const Toolchain& toolchain(const Language& language);
  std::string why_not_namespaces();

 private:
  std::unique_ptr<Lane> take();
  void give_back(std::unique_ptr<Lane> lane);
  void step_down(sandbox::Isolation failed, const std::string& cause);

  const JudgeOptions options_;

  std::mutex toolchain_mutex_;
  std::map<const Language*, std::unique_ptr<Toolchain>> toolchains_;

  std::mutex mutex_;
  sandbox::Isolation isolation_;
  bool isolation_proven_ = false;
  std::string why_not_namespaces_;
  std::vector<std::unique_ptr<Lane>> idle_;
};

}  // namespace proctor
