#include "core/sandbox/keeper/process_tree.h"

#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <optional>
#include <set>
#include <utility>

#include "core/base/files.h"
#include "core/base/text.h"

namespace proctor::sandbox {
namespace {

std::uint64_t leading_number(std::string_view text) {
  std::uint64_t number = 0;
  text = trim(text);
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

/// The numbers in a file of /proc, counted from 0; in `stat`, from the field after the name.
class Fields {
 public:
  explicit Fields(const std::string& path) {
    const std::string text = try_read_file(path).value_or("");
    const std::string_view fields = trim(std::string_view(text).substr(text.rfind(')') + 1));
    if (fields.empty()) return;
    state = fields.front();
    for (const std::string_view field : split(fields, ' ')) all.push_back(leading_number(field));
  }
  std::uint64_t operator[](std::size_t index) const { return index < all.size() ? all[index] : 0; }

  std::vector<std::uint64_t> all;
  char state = 0;  ///< In `stat`.
};

constexpr std::size_t parent_field = 1;
constexpr std::size_t session_field = 3;
constexpr std::size_t start_field = 19;
constexpr std::size_t first_time_field = 11;  // User, system, and the same for reaped children.

/// Who is whose child. Where the kernel does not list a thread's children (gVisor, or no
/// CONFIG_PROC_CHILDREN), this reads the parent of every process when it is made.
class Family {
 public:
  Family() {
    if (kernel_lists_children()) return;
    for (const std::string& name : list_folder("/proc")) {
      const auto pid = static_cast<pid_t>(leading_number(name));
      if (pid > 0) children_[parent_of(pid)].push_back(pid);
    }
  }

  void add_children(std::vector<pid_t>& into, pid_t process, const std::string& thread) {
    if (kernel_lists_children()) {
      for (const std::uint64_t child :
           Fields(cat("/proc/", process, "/task/", thread, "/children")).all) {
        into.push_back(static_cast<pid_t>(child));
      }
    } else if (const auto found = children_.extract(process)) {
      into.insert(into.end(), found.mapped().begin(), found.mapped().end());
    }
  }

 private:
  static bool kernel_lists_children() {
    static const bool lists = exists(cat("/proc/self/task/", ::getpid(), "/children"));
    return lists;
  }

  std::map<pid_t, std::vector<pid_t>> children_;
};

// Nothing for a thread that has ended.
std::optional<Activity> activity_of(char state) {
  if (state == 'R') return Activity::runnable;
  // A stop is mostly the machine's too, and a job that stops itself still runs out of time.
  if (state == 'D' || state == 'T') return Activity::on_disk;
  if (state == 0 || state == 'Z' || state == 'X') return std::nullopt;
  return Activity::asleep;
}

std::uint64_t resident_bytes(const std::string& thread) {
  return Fields(thread + "/statm")[1] * static_cast<std::uint64_t>(::getpagesize());
}

std::uint64_t proportional_bytes(const std::string& thread) {
  const std::string text = try_read_file(thread + "/smaps_rollup").value_or("");
  const std::size_t at = text.find("\nPss:");
  if (at == std::string::npos) return resident_bytes(thread);
  return leading_number(std::string_view(text).substr(at + 5)) * 1024;
}

/// A process to kill later, when its id may be another's. Without pidfd (before Linux 5.3, under
/// gVisor and some seccomp profiles) its time of birth tells the two apart.
class Target {
 public:
  explicit Target(pid_t pid)
      : pid_(pid), handle_(static_cast<int>(::syscall(SYS_pidfd_open, pid, 0))), birth_(birth()) {}

  void kill() const {
    if (handle_ && (::syscall(SYS_pidfd_send_signal, handle_.get(), SIGKILL, nullptr, 0) == 0 ||
                    errno == ESRCH))
      return;
    if (birth_ && birth_ == birth()) ::kill(pid_, SIGKILL);
  }

 private:
  std::optional<std::uint64_t> birth() const {
    const Fields status(cat("/proc/", pid_, "/stat"));
    return status.all.empty() ? std::nullopt : std::optional(status[start_field]);
  }

  pid_t pid_;
  Fd handle_;
  std::optional<std::uint64_t> birth_;
};

}  // namespace

std::vector<pid_t> children_of(pid_t pid) {
  std::vector<pid_t> children;
  Family().add_children(children, pid, cat(pid));
  return children;
}

pid_t parent_of(pid_t pid) {
  return static_cast<pid_t>(Fields(cat("/proc/", pid, "/stat"))[parent_field]);
}

Origin origin_of(pid_t pid) {
  const Fields status(cat("/proc/", pid, "/stat"));
  return {static_cast<pid_t>(status[session_field]), status[start_field]};
}

Seconds cpu_time(const rusage& usage) {
  return std::chrono::seconds(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         std::chrono::microseconds(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

void kill_children_of(pid_t pid) {
  for (const pid_t child : children_of(pid)) {
    const Target target(child);
    if (parent_of(child) == pid) target.kill();
  }
}

void kill_tree(pid_t root) {
  std::vector<pid_t> members = {root};
  std::vector<Target> targets;
  Family family;
  for (std::size_t at = 0; at < members.size(); ++at) {
    const pid_t pid = members[at];
    Target target(pid);
    // The id may have gone to a stranger since it was listed.
    if (at > 0 && std::ranges::count(members, parent_of(pid)) == 0) continue;
    targets.push_back(std::move(target));
    for (const std::string& id : list_folder(cat("/proc/", pid, "/task"))) {
      family.add_children(members, pid, id);
    }
  }
  // Parents first, lest one go on to its next command when a child ends.
  for (const Target& target : targets) target.kill();
}

// Only our own children are signalled, whose ids stay theirs until we reap them; their children
// become ours for the next round. None is reaped before the end, so the dead fill the limit on
// processes, and even a fork bomb runs out.
Seconds kill_descendants(pid_t spared) {
  std::set<pid_t> dead;
  while (true) {
    std::vector<pid_t> living = children_of(::getpid());
    std::erase_if(living, [&](pid_t child) { return child == spared || dead.contains(child); });
    if (living.empty()) break;
    for (const pid_t child : living) ::kill(child, SIGKILL);
    for (const pid_t child : living) {
      siginfo_t ignored{};
      ::waitid(P_PID, static_cast<id_t>(child), &ignored, WEXITED | WNOWAIT | __WALL);
      dead.insert(child);
    }
  }
  Seconds cpu{};
  for (const pid_t child : dead) {
    rusage usage{};
    ::wait4(child, nullptr, __WALL, &usage);
    cpu += cpu_time(usage);
  }
  return cpu;
}

void kill_unadopted(pid_t leader) {
  static const bool adopts = ::getpid() == 1 || ::prctl(PR_SET_CHILD_SUBREAPER, 1) == 0;
  for (bool found = !adopts && leader > 0; std::exchange(found, false);) {
    for (const std::string& name : list_folder("/proc")) {
      const auto pid = static_cast<pid_t>(leading_number(name));
      if (pid <= 0 || pid == leader) continue;
      const Target target(pid);
      const Fields status(cat("/proc/", pid, "/stat"));
      if (!activity_of(status.state) || std::cmp_not_equal(status[session_field], leader)) continue;
      target.kill();
      found = true;
    }
  }
}

TreeMeter::Sample TreeMeter::sample(std::vector<pid_t> roots, Bytes memory_limit) {
  static const auto ticks_a_second = static_cast<double>(::sysconf(_SC_CLK_TCK));
  Sample sample;
  std::vector<std::string> address_spaces;
  std::map<pid_t, Seconds> queued_now;
  std::optional<Activity> activity;
  Family family;
  std::vector<pid_t> processes;
  std::uint64_t turns = 0;
  while (!roots.empty()) {
    const std::string process = cat("/proc/", processes.emplace_back(roots.back()));
    roots.pop_back();
    const Fields status(process + "/stat");
    for (std::size_t field = first_time_field; field < first_time_field + 4; ++field) {
      sample.cpu += Seconds(static_cast<double>(status[field]) / ticks_a_second);
    }
    std::uint64_t resident = 0;
    for (const std::string& id : list_folder(process + "/task")) {
      const std::string thread = cat(process, "/task/", id);
      ++sample.tasks;
      family.add_children(roots, processes.back(), id);
      // From any thread: the first may have exited, and then shows no memory.
      if (resident == 0) {
        resident = resident_bytes(thread);
        if (resident != 0) address_spaces.push_back(thread);
      }
      const auto tid = static_cast<pid_t>(leading_number(id));
      if (activity != Activity::runnable) {
        const char state = tid == processes.back() ? status.state : Fields(thread + "/stat").state;
        const auto own = activity_of(state);
        if (own) activity = std::min(*own, activity.value_or(*own));
      }
      const Fields scheduling(thread + "/schedstat");
      turns += scheduling[2];
      queued_now[tid] = std::chrono::nanoseconds(scheduling[1]);
      queued_ += std::max(Seconds::zero(), queued_now[tid] - queued_by_thread_[tid]);
    }
    sample.memory.count += resident;
  }
  // A job that is not yet forked, or not yet reaped, waits for the machine.
  sample.activity = activity.value_or(Activity::on_disk);
  const bool still =
      std::exchange(turns_, turns) == turns && turns != 0 && queued_now == queued_by_thread_;
  if (still && activity != Activity::on_disk && processes.size() == 1)
    sample.still_process = processes.front();
  queued_by_thread_ = std::move(queued_now);
  sample.queued = queued_;
  if (sample.memory > memory_limit && address_spaces.size() > 1) {
    sample.memory = {};
    for (const std::string& thread : address_spaces) {
      sample.memory.count += proportional_bytes(thread);
    }
  }
  return sample;
}

}  // namespace proctor::sandbox
