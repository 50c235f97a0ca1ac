#include "core/sandbox/keeper/signal_broker.h"

#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdlib>

#include "core/sandbox/keeper/process_tree.h"

namespace proctor::sandbox {

void answer_signal_request(int listener) {
  seccomp_notif request{};
  if (::ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request) != 0) return;
  // The target is in a register, so the job cannot change it after this check. Zero is the
  // caller's own group; a negative number is a group, which is judged by its leader.
  const auto target = static_cast<pid_t>(request.data.args[0]);
  pid_t ancestor = target == INT_MIN ? 0 : parent_of(std::abs(target));
  const bool found = ancestor != 0;
  while (ancestor > 1 && ancestor != ::getpid()) ancestor = parent_of(ancestor);

  seccomp_notif_resp response{.id = request.id};
  if (target == 0 || ancestor == ::getpid()) {
    response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  } else {
    response.error = found ? -EPERM : -ESRCH;
  }
  ::ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

}  // namespace proctor::sandbox
