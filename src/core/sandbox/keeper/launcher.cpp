#include "core/sandbox/keeper/launcher.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "core/base/command.h"
#include "core/base/text.h"
#include "core/sandbox/messages.h"

namespace proctor::sandbox {
namespace {

constexpr rlim_t most_open_files = 1024;

void lower_limit(__rlimit_resource resource, rlim_t value) {
  rlimit limit{};
  ::getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(value, limit.rlim_max);
  must(::setrlimit(resource, &limit), "set a resource limit");
}

bool counts_tasks_by_namespace() {
  utsname system{};
  return ::uname(&system) == 0 && ::strverscmp(system.release, "5.14") >= 0;
}

void place_descriptors(std::span<const int> descriptors) {
  const auto count = static_cast<int>(descriptors.size());
  std::vector<Fd> copies;
  for (const int descriptor : descriptors) {
    copies.emplace_back(must(::fcntl(descriptor, F_DUPFD_CLOEXEC, count), "copy a descriptor"));
  }
  for (int target = 0; target < count; ++target) {
    must(::dup2(copies[static_cast<std::size_t>(target)].get(), target), "place a descriptor");
  }
}

}  // namespace

void Launcher::set_limits(int tasks) const {
  lower_limit(RLIMIT_CORE, 0);
  lower_limit(RLIMIT_NOFILE, most_open_files);
  lower_limit(RLIMIT_STACK, spec.stack.count);
  lower_limit(RLIMIT_FSIZE, spec.disk.count + (1_MiB).count);
  // The keeper ends a job that passes `tasks`; this holds it until the keeper looks. Where the
  // kernel counts the user's other processes too, there must be room for those and other boxes'.
  auto most = static_cast<rlim_t>(tasks) + 16;
  if (!identity.unique &&
      !(spec.isolation == Isolation::namespaces && counts_tasks_by_namespace())) {
    struct sysinfo system{};
    ::sysinfo(&system);
    most = system.procs + 8 * most;
  }
  lower_limit(RLIMIT_NPROC, most);
}

SyscallPolicy Launcher::policy(bool is_fork_server) const {
  const bool namespaces = spec.isolation == Isolation::namespaces;
  SyscallPolicy policy{.protected_processes = {::getppid()},
                       .signals_confined = namespaces || landlock.covers_signals(),
                       .unix_sockets_confined = namespaces || landlock.covers_unix_sockets(),
                       .metadata_confined = namespaces,
                       .truncation_confined = namespaces || landlock.covers_truncation()};
  policy.for_shells = !view.workspace.empty();
  policy.own_network = namespaces && policy.for_shells;
  if (is_fork_server) policy.protected_processes.push_back(::getpid());
  return policy;
}

Fd Launcher::confine(bool is_fork_server) const {
  const bool keep_traversal =
      identity.switched && spec.isolation != Isolation::namespaces &&
      !(open_to_all(scratch.home()) && open_to_all(view.workspace) &&
        std::ranges::all_of(view.shown, [](const auto& path) { return open_to_all(path.first); }));
  // While we may still open every path.
  const Fd rules = landlock.abi > 0 ? landlock.make_rules(view, scratch) : Fd();
  become(identity, keep_traversal);
  // After the change of user, which clears it.
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (rules) Landlock::enforce(rules);
  return spec.isolation == Isolation::none ? Fd() : install_filter(policy(is_fork_server));
}

std::vector<std::string> Launcher::variables() const {
  std::vector<std::string> all = spec.environment;
  for (const std::string& fallback :
       {cat("PATH=/usr/local/bin:/usr/bin:/bin"), "HOME=" + scratch.temporary(),
        "TMPDIR=" + scratch.temporary(), cat("USER=sandbox"), cat("LANG=C.UTF-8"),
        cat("TZ=UTC0")}) {
    const std::string name = fallback.substr(0, fallback.find('=') + 1);
    if (std::ranges::none_of(all, [&](const auto& given) { return given.starts_with(name); })) {
      all.push_back(fallback);
    }
  }
  return all;
}

Launcher::Child Launcher::launch(const std::vector<std::string>& command,
                                 std::span<const int> descriptors, int tasks,
                                 bool is_fork_server) const {
  auto [ours, theirs] = make_socket_pair();
  // The keeper has one thread, so its child may allocate.
  Child child{.pid = must(::fork(), "start a process")};
  if (child.pid == 0) {
    const int report = ::fcntl(theirs.get(), F_DUPFD_CLOEXEC, static_cast<int>(descriptors.size()));
    try {
      sigset_t none;
      ::sigemptyset(&none);
      ::sigprocmask(SIG_SETMASK, &none, nullptr);
      ::umask(022);
      must(::setsid(), "start a session");
      must(::chdir(scratch.work().c_str()), "enter the working folder");
      place_descriptors(descriptors);
      set_limits(tasks);
      if (const Fd listener = confine(is_fork_server)) {
        send_message(report, {}, std::array{listener.get()});
      }
      ::execve(command.at(0).c_str(), c_strings(command).data(), c_strings(variables()).data());
      throw_errno(cat("run ", command[0], " in the sandbox"));
    } catch (const std::exception& error) {
      send_message(report, error.what());
    }
    ::_exit(127);
  }
  theirs.reset();
  std::vector<Fd> attached;
  while (const std::optional<Value> report = receive_message(ours.get(), &attached)) {
    if (report->is_string()) throw JudgeError(report->text());
    child.signal_requests = std::move(attached.at(0));
  }
  return child;
}

}  // namespace proctor::sandbox
