#pragma once

#include <linux/seccomp.h>
#include <sys/types.h>

namespace proctor::sandbox {

/// A job's system call that seccomp holds until the keeper has seen it.
class HeldCall {
 public:
  /// Takes the next call from a filter's listener.
  explicit HeldCall(int listener);

  /// Whether the job might, by this call, end itself with a signal that `looks_sent`.
  /// `server` is the fork server, or 0.
  bool may_end_the_job(pid_t server) const;
  bool starts_a_task() const;

  /// Before Linux 6.12, Landlock lets a job signal any process of the same user. So unless signals
  /// are confined, one goes on only if its target descends from the keeper.
  void release(bool signals_confined) const;

 private:
  int listener_;
  seccomp_notif request_{};
  bool taken_;
};

/// SIGKILL and SIGTERM, which are what the kernel, a scheduler or an operator ends a process with.
bool looks_sent(int signal);

}  // namespace proctor::sandbox
