#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <optional>

#include "core/base/text.h"
#include "core/sandbox/keeper/diagnosis.h"
#include "core/sandbox/keeper/keeper.h"
#include "core/sandbox/keeper/namespaces.h"
#include "core/sandbox/messages.h"
#include "core/sandbox/shells/orders.h"
#include "core/sandbox/shells/shell_keeper.h"
#include "core/value/wire.h"

namespace proctor::sandbox {
namespace {

// Whatever proctor's own parent left open, ignored or blocked must not reach a job.
void forget_inheritance() {
  if (::syscall(SYS_close_range, keeper_drivers_fd + 1, ~0U, 0) != 0) {
    for (const std::string& name : list_folder("/proc/self/fd")) {
      if (std::stoi(name) > keeper_drivers_fd) ::close(std::stoi(name));
    }
  }
  for (const int kept : {keeper_control_fd, keeper_drivers_fd}) ::fcntl(kept, F_SETFD, FD_CLOEXEC);
  const Fd null(must(::open("/dev/null", O_RDWR), "open /dev/null"));
  for (int stream = 0; stream < 3; ++stream) ::dup2(null.get(), stream);
  for (int signal = 1; signal < NSIG; ++signal) ::signal(signal, SIG_DFL);
  // The keeper ends when the judge does, after cleaning up, and for no other signal.
  sigset_t all;
  ::sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, nullptr);
  // The folders above its files decide who can reach them.
  ::umask(0);
}

void keep(bool for_shells) {
  forget_inheritance();
  // Not "proctor", so that killing every process of that name leaves it to clean up.
  ::prctl(PR_SET_NAME, "box-keeper");
  // When the machine runs out of memory, jobs go first.
  write_all(Fd(::open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC)).get(), "1000");

  const Value settings = wire::decode(read_all(Fd(keeper_spec_fd).get()).value_or(""));
  const Value& packed = settings.at(0);
  const Folders folders = unpack_folders(settings.at(1));
  const ShellBoxSpec shells = for_shells ? unpack_shell_spec(packed) : ShellBoxSpec{};
  BoxSpec spec = for_shells ? shells.box : unpack_spec(packed);
  spec.drivers = Drivers(Fd(keeper_drivers_fd));
  View view = plan_view(spec);
  view.workspace = shells.workspace;
  // Another user could not reach the toolchain or the scratch folders.
  const bool keeps_user = spec.isolation == Isolation::none && !can_keep_traversal() &&
                          !(view.open_to_all() && open_to_all(folders.work));
  std::optional<SharedFolder> shared;
  if (spec.sharing != Sharing::none) shared.emplace(spec.meeting_place, keeps_user);
  Identity identity = shared ? shared->identity() : own_identity();
  if (!shared && !keeps_user) {
    identity = for_shells ? identity_for_workspace(shells.workspace) : choose_identity();
  }
  const TaskHeadroom headroom;
  Landlock landlock;
  if (spec.isolation == Isolation::landlock) landlock = Landlock::detect(spec.newest_landlock_abi);
  if (spec.isolation == Isolation::namespaces) {
    try {
      enter_namespaces(identity);
      build_root(spec, view, identity);
    } catch (const JudgeError& error) {
      const int code = errno;
      // No tier would do better, and waiting may help.
      if (code == EAGAIN) throw;
      const std::string why = why_no_namespaces(code);
      throw IsolationUnavailable(cat("user namespaces are not available: ", error.what(),
                                     why.empty() ? "" : " (" + why + ')'));
    }
  }
  // gVisor refuses this. Without isolation, finding a job's orphans by their session will do.
  if (::prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 && ::getpid() != 1 &&
      (for_shells || spec.isolation != Isolation::none)) {
    throw_errno("adopt orphans");
  }
  // Before the next step, which closes it to all but root.
  Fd own_io(::open("/proc/self/io", O_RDONLY | O_CLOEXEC));
  ::prctl(PR_SET_DUMPABLE, 0);

  const Scratch scratch(spec, folders, identity, shared ? &*shared : nullptr);
  const Launcher launcher{spec, view, scratch, identity, landlock, headroom};
  for_shells ? keep_shells(launcher, shells) : Keeper(launcher, std::move(own_io)).serve();
}

}  // namespace

void become_keeper_if_asked(int argc, char** argv) {
  const std::string_view name = argc == 1 ? argv[0] : "";
  if (name != keeper_name && name != shell_keeper_name) return;
  try {
    keep(name == shell_keeper_name);
  } catch (const IsolationUnavailable& error) {
    send_message(keeper_control_fd, message(Say::unavailable, error.what()));
  } catch (const std::exception& error) {
    send_message(keeper_control_fd, message(Say::fault, error.what()));
  }
  ::_exit(0);
}

}  // namespace proctor::sandbox
