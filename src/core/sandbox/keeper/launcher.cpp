#include "core/sandbox/keeper/launcher.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "core/base/command.h"
#include "core/base/text.h"
#include "core/sandbox/keeper/diagnosis.h"
#include "core/sandbox/messages.h"

namespace proctor::sandbox {
namespace {

constexpr rlim_t least_open_files = 64;  // With fewer, a compiler may fail on right code.
constexpr Bytes least_file_size = 64_MiB;

void lower_limit(__rlimit_resource resource, rlim_t value) {
  rlimit limit{};
  ::getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(value, limit.rlim_max);
  must(::setrlimit(resource, &limit), "set a resource limit");
}

[[noreturn]] void blame_host(Bytes allowed, Bytes needed, std::string_view option) {
  throw JudgeError(cat("the host allows a job only ", to_string(allowed), " of ", to_string(needed),
                       "; raise ulimit ", option));
}

// A job that fails by the host's limit, below its own, would seem to be at fault.
void require_limit(__rlimit_resource resource, Bytes needed, std::string_view option) {
  lower_limit(resource, RLIM_INFINITY);
  rlimit limit{};
  ::getrlimit(resource, &limit);
  if (limit.rlim_max < needed.count) blame_host({limit.rlim_max}, needed, option);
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

void Launcher::set_limits(const Job& job) const {
  require_limit(RLIMIT_AS, job.memory, "-v");
  require_limit(RLIMIT_DATA, job.memory, "-d");
  require_limit(RLIMIT_FSIZE, std::min(spec.disk, least_file_size), "-f");
  require_open_files(least_open_files);
  lower_limit(RLIMIT_CORE, 0);
  lower_limit(RLIMIT_NOFILE, most_open_files);
  lower_limit(RLIMIT_STACK, job.stack.value_or(spec.stack).count);
  lower_limit(RLIMIT_FSIZE, spec.disk.count + (1_MiB).count);
  // The keeper ends a job that passes its tasks; this holds it until the keeper looks. Where the
  // kernel counts the user's other processes too, there must be room for those and other boxes'.
  auto most = static_cast<rlim_t>(job.tasks) + 16;
  if (!identity.unique && !(spec.isolation == Isolation::namespaces && linux_is_at_least("5.14"))) {
    struct sysinfo system{};
    ::sysinfo(&system);
    most = system.procs + 8 * most;
  }
  lower_limit(RLIMIT_NPROC, most);
}

void Launcher::rule_out_short_stack(const Job& job, Bytes peak_memory) const {
  rlimit limit{};
  ::getrlimit(RLIMIT_STACK, &limit);
  const Bytes wanted = job.stack.value_or(spec.stack);
  if (limit.rlim_max < std::min(wanted, peak_memory).count)
    blame_host({limit.rlim_max}, wanted, "-s");
}

SyscallPolicy Launcher::policy(bool is_fork_server, bool special_files) const {
  const bool namespaces = spec.isolation == Isolation::namespaces;
  SyscallPolicy policy{.protected_processes = {::getppid()},
                       .signals_confined = confines_signals(),
                       .unix_sockets_confined = namespaces || landlock.covers_unix_sockets(),
                       .metadata_confined = namespaces,
                       .truncation_confined = namespaces || landlock.covers_truncation()};
  policy.special_files = special_files;
  policy.tasks_scarce = headroom.scarce();
  policy.for_shells = !view.workspace.empty();
  policy.own_network = namespaces && policy.for_shells;
  if (is_fork_server) policy.protected_processes.push_back(::getpid());
  return policy;
}

Fd Launcher::confine(bool is_fork_server) const {
  const bool keep_traversal = identity.switched && spec.isolation != Isolation::namespaces &&
                              !(open_to_all(scratch.home()) && view.open_to_all());
  // While we may still open every path.
  const bool plain_sharing = spec.sharing == Sharing::as_solution;
  Fd rules;
  if (spec.isolation == Isolation::landlock) {
    rules = landlock.make_rules(view, scratch, spec.sharing);
  } else if (spec.isolation == Isolation::namespaces && plain_sharing) {
    rules = Landlock::make_sharing_rules(scratch, spec.newest_landlock_abi);
  }
  become(identity, keep_traversal);
  // After the change of user, which clears it.
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (rules) Landlock::enforce(rules);
  if (spec.isolation == Isolation::none) return {};
  // Seccomp cannot tell folders apart, so without Landlock no folder gets special files.
  return install_filter(policy(is_fork_server, !plain_sharing || rules));
}

std::vector<std::string> Launcher::variables(const Job& job) const {
  const Folders& folders = scratch.folders();
  std::vector<std::string> fallbacks = spec.environment;
  fallbacks.insert(fallbacks.end(),
                   {"PATH=/usr/local/bin:/usr/bin:/bin", "HOME=" + folders.temporary,
                    "TMPDIR=" + (job.starts_in_shared_folder ? folders.shared : folders.temporary),
                    "USER=sandbox", "LANG=C.UTF-8", "TZ=UTC0"});
  std::vector<std::string> all = job.environment;
  for (const std::string& fallback : fallbacks) {
    const std::string name = fallback.substr(0, fallback.find('=') + 1);
    if (std::ranges::none_of(all, [&](const auto& given) { return given.starts_with(name); })) {
      all.push_back(fallback);
    }
  }
  return all;
}

Launcher::Child Launcher::launch(const Job& job, std::span<const int> descriptors,
                                 bool is_fork_server) const {
  auto [ours, theirs] = make_socket_pair();
  // The keeper has one thread, so its child may allocate.
  Child child{.pid = must(::fork(), "start a process")};
  if (child.pid == 0) {
    const auto lifted = [&](const Fd& fd) {
      return ::fcntl(fd.get(), F_DUPFD_CLOEXEC, static_cast<int>(descriptors.size()));
    };
    const int report = lifted(theirs);
    const int program = job.program ? lifted(*job.program) : -1;
    try {
      sigset_t none;
      ::sigemptyset(&none);
      ::sigprocmask(SIG_SETMASK, &none, nullptr);
      ::umask(022);
      must(::setsid(), "start a session");
      const Folders& folders = scratch.folders();
      must(::chdir((job.starts_in_shared_folder ? folders.shared : folders.work).c_str()),
           "enter the working folder");
      place_descriptors(descriptors);
      set_limits(job);
      if (const Fd listener = confine(is_fork_server)) {
        send_message(report, {}, std::array{listener.get()});
      }
      const std::vector<std::string> all = variables(job);
      if (job.program) {
        ::fexecve(program, c_strings(job.command).data(), c_strings(all).data());
      } else {
        ::execve(job.command.at(0).c_str(), c_strings(job.command).data(), c_strings(all).data());
      }
      throw_errno(cat("run ", job.command.at(0), " in the sandbox"));
    } catch (const std::exception& error) {
      send_message(report, error.what());
    }
    ::_exit(127);
  }
  theirs.reset();
  std::vector<Fd> attached;
  while (const std::optional<Value> report = receive_message(ours.get(), &attached)) {
    if (report->is_string()) throw JudgeError(report->text());
    child.held_calls = std::move(attached.at(0));
  }
  return child;
}

}  // namespace proctor::sandbox
