#include "core/sandbox/spawn.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>

#include "core/sandbox/messages.h"
#include "core/value/wire.h"

namespace proctor::sandbox {
namespace {

// Clear of the numbers that the keeper is given, so that moving one does not close another.
Fd lifted(const Fd& fd) {
  return Fd(must(::fcntl(fd.get(), F_DUPFD_CLOEXEC, keeper_drivers_fd + 1), "copy a descriptor"));
}

}  // namespace

pid_t spawn_keeper(const char* name, const Value& spec, const Folders& folders,
                   const Drivers& drivers, Fd& control) {
  auto [ours, theirs] = make_socket_pair();
  control = std::move(ours);
  const Fd their_control = lifted(theirs);
  // In a file, so that we need not wait for the keeper to read it.
  const Fd packed_spec = lifted(make_sealed_file(wire::encode(Value::List{spec, pack(folders)})));
  const Fd packed_drivers = lifted(*drivers.packed());

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, their_control.get(), keeper_control_fd);
  ::posix_spawn_file_actions_adddup2(&actions, packed_spec.get(), keeper_spec_fd);
  ::posix_spawn_file_actions_adddup2(&actions, packed_drivers.get(), keeper_drivers_fd);
  // Its own session: a signal to our process group must leave it alive to clean up.
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

  // By exec and with a bare environment, so that it holds none of our data or keys.
  std::string program = name;
  const std::array<char*, 2> arguments = {program.data(), nullptr};
  const std::array<char*, 1> variables = {nullptr};
  pid_t keeper = -1;
  const int failure = ::posix_spawn(&keeper, "/proc/self/exe", &actions, &attributes,
                                    arguments.data(), variables.data());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  errno = failure;
  if (failure != 0) throw_errno("start a sandbox");
  return keeper;
}

void wait_for_keeper(pid_t keeper) {
  while (::waitpid(keeper, nullptr, 0) < 0 && errno == EINTR) {
  }
}

}  // namespace proctor::sandbox
