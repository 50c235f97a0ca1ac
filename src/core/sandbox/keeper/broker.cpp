#include "core/sandbox/keeper/broker.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>

#include "core/sandbox/keeper/allowed_calls.h"
#include "core/sandbox/keeper/process_tree.h"

namespace proctor::sandbox {
namespace {

const SignalCall* as_signal_call(int number) {
  const auto found = std::ranges::find(signal_calls(), number, &SignalCall::number);
  return found == signal_calls().end() ? nullptr : &*found;
}

// Zero is the caller's own group; a negative number is a group, which is judged by its leader.
int error_for_signal_to(pid_t target) {
  pid_t ancestor = target == INT_MIN ? 0 : parent_of(std::abs(target));
  const bool found = ancestor != 0;
  while (ancestor > 1 && ancestor != ::getpid()) ancestor = parent_of(ancestor);
  if (target == 0 || ancestor == ::getpid()) return 0;
  return found ? EPERM : ESRCH;
}

// The job's first process, and each of its threads, has the keeper or the fork server as parent.
bool is_jobs_child(pid_t target, pid_t server) {
  const pid_t parent = target > 0 ? parent_of(target) : 0;
  return parent != 0 && parent != server && parent != ::getpid();
}

}  // namespace

HeldCall::HeldCall(int listener)
    : listener_(listener), taken_(::ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request_) == 0) {}

bool HeldCall::may_end_the_job(pid_t server) const {
  if (const SignalCall* call = as_signal_call(request_.data.nr)) {
    return looks_sent(static_cast<int>(request_.data.args[call->signal_argument])) &&
           !is_jobs_child(static_cast<pid_t>(request_.data.args[0]), server);
  }
  // The others that are held set a timer or a limit on CPU time.
  return taken_ && !starts_a_task();
}

bool HeldCall::starts_a_task() const {
  return taken_ && std::ranges::count(task_calls(), request_.data.nr) > 0;
}

void HeldCall::release(bool signals_confined) const {
  if (!taken_) return;
  seccomp_notif_resp response{.id = request_.id};
  if (!signals_confined && as_signal_call(request_.data.nr) != nullptr) {
    // The target is in a register, so the job cannot change it after this check.
    response.error = -error_for_signal_to(static_cast<pid_t>(request_.data.args[0]));
  }
  if (response.error == 0) response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  ::ioctl(listener_, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

bool looks_sent(int signal) { return signal == SIGKILL || signal == SIGTERM; }

}  // namespace proctor::sandbox
