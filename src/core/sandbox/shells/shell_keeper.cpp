#include "core/sandbox/shells/shell_keeper.h"

#include <fcntl.h>
#include <net/if.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "core/base/text.h"
#include "core/sandbox/folder_tree.h"
#include "core/sandbox/keeper/broker.h"
#include "core/sandbox/keeper/namespaces.h"
#include "core/sandbox/keeper/process_tree.h"
#include "core/sandbox/messages.h"
#include "core/sandbox/shells/orders.h"

namespace proctor::sandbox {
namespace {

using namespace std::chrono_literals;

constexpr Clock::duration busy_interval = 20ms;
constexpr Clock::duration quiet_interval = 100ms;
constexpr Clock::duration idle_interval = 5s;
constexpr Clock::duration least_time_between_walks = 100ms;
constexpr Bytes least_file_size = 1_KiB;  // So that empty files count, too.

Fd listen_for_proxy() {
  Fd socket(must(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0),
                 "make the proxy's socket"));
  ifreq loopback{};
  std::ranges::copy("lo", loopback.ifr_name);
  loopback.ifr_flags = IFF_UP;
  must(::ioctl(socket.get(), SIOCSIFFLAGS, &loopback), "bring up the loopback interface");
  const sockaddr_in address{AF_INET, htons(proxy_port), {htonl(INADDR_LOOPBACK)}};
  must(::bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address),
       "bind the proxy's socket");
  must(::listen(socket.get(), 128), "listen on the proxy's socket");
  return socket;
}

class ShellKeeper {
 public:
  ShellKeeper(const Launcher& launcher, const ShellBoxSpec& spec)
      : launcher_(launcher), spec_(spec) {
    sigset_t child_ended;
    ::sigemptyset(&child_ended);
    ::sigaddset(&child_ended, SIGCHLD);
    signals_.reset(must(::signalfd(-1, &child_ended, SFD_CLOEXEC | SFD_NONBLOCK), "watch shells"));
    const bool namespaces = spec.box.isolation == Isolation::namespaces;
    workspace_ = open_folder(AT_FDCWD, namespaces ? namespace_workspace : spec.workspace);
    const Fd proxy = namespaces ? listen_for_proxy() : Fd();
    const int attached = proxy.get();
    send_message(keeper_control_fd, message(Say::start, launcher.scratch.folders().drivers),
                 std::span(&attached, proxy ? 1 : 0));
    workspace_size_ = measure_workspace().value_or(Bytes{});
  }

  void serve() {
    while (wait()) {
      if (Clock::now() >= next_sample_) sample();
    }
  }

 private:
  struct Shell {
    int id;
    pid_t pid;
    Fd ending;
  };

  // False once the other side has hung up.
  bool wait() {
    std::vector<pollfd> sources = {{keeper_control_fd, POLLIN}, {signals_.get(), POLLIN}};
    for (const Fd& listener : held_calls_) sources.push_back({listener.get(), POLLIN});
    const auto pause = std::chrono::ceil<std::chrono::milliseconds>(next_sample_ - Clock::now());
    ::poll(sources.data(), sources.size(), static_cast<int>(std::max(pause, 0ms).count()));
    for (std::size_t at = sources.size(); at-- > 2;) {
      if ((sources[at].revents & POLLIN) != 0) {
        HeldCall(sources[at].fd).release(launcher_.confines_signals());
      } else if (sources[at].revents != 0) {
        held_calls_.erase(held_calls_.begin() + static_cast<std::ptrdiff_t>(at - 2));
      }
    }
    if (sources[1].revents != 0) reap();
    if (sources[0].revents == 0) return true;
    std::vector<Fd> descriptors;
    const std::optional<Value> order = receive_message(keeper_control_fd, &descriptors);
    if (order) obey(*order, std::move(descriptors));
    return order.has_value();
  }

  void obey(const Value& order, std::vector<Fd> descriptors) {
    const auto kind = static_cast<Order>(order.at(0).integer());
    const auto id = static_cast<int>(order.at(1).integer());
    if (kind == Order::start) return start(id, order.at(2).texts(), std::move(descriptors));
    if (kind == Order::watch) {
      watch_until_ = Clock::now() + 2 * watch_period;
      next_sample_ = std::min(next_sample_, Clock::now() + busy_interval);
      return;
    }
    const auto shell = std::ranges::find(shells_, id, &Shell::id);
    if (shell == shells_.end()) return;
    if (kind == Order::kill) {
      kill_tree(shell->pid);
      return kill_started_by(shell->pid, 0);
    }
    // First, so that the shell goes no further when its child ends.
    ::kill(shell->pid, abandon_signal);
    kill_started_by(shell->pid, static_cast<std::uint64_t>(order.at(2).integer()));
  }

  void start(int id, const std::vector<std::string>& command, std::vector<Fd> descriptors) {
    const Fd null(must(::open("/dev/null", O_WRONLY | O_CLOEXEC), "open /dev/null"));
    std::vector<int> numbers = {descriptors.at(1).get(), null.get(), null.get()};
    for (const Fd& extra : std::span(descriptors).subspan(2)) numbers.push_back(extra.get());
    try {
      Launcher::Child child =
          launcher_.launch({.command = command, .tasks = spec_.tasks}, numbers, false);
      shells_.push_back({id, child.pid, std::move(descriptors[0])});
      if (child.held_calls) held_calls_.push_back(std::move(child.held_calls));
    } catch (const JudgeError& error) {
      send_message(descriptors[0].get(), error.what());
    }
  }

  // Its children, and the orphans of its session. Those twice, as some were just being born.
  static void kill_started_by(pid_t shell, std::uint64_t since_tick) {
    for (const pid_t parent : {shell, ::getpid(), ::getpid()}) {
      for (const pid_t child : children_of(parent)) {
        const Origin origin = origin_of(child);
        const bool belongs = parent == shell || (origin.session == shell && child != shell);
        if (belongs && origin.start_tick >= since_tick) kill_tree(child);
      }
    }
  }

  void reap() {
    signalfd_siginfo ignored{};
    while (::read(signals_.get(), &ignored, sizeof ignored) > 0) {
    }
    // Bounded, since orphans may die as fast as we reap them; the rest wait for the next turn.
    for (int count = 0; count < spec_.tasks; ++count) {
      int status = 0;
      const pid_t pid = ::waitpid(-1, &status, WNOHANG | __WALL);
      if (pid <= 0) return;
      const auto shell = std::ranges::find(shells_, pid, &Shell::pid);
      if (shell == shells_.end()) continue;
      const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
      send_message(shell->ending.get(), Value::List{code, ""});
      shells_.erase(shell);
    }
    ::kill(::getpid(), SIGCHLD);
  }

  void sample() {
    const TreeMeter::Sample now = meter_.sample(children_of(::getpid()), spec_.memory);
    const bool worked = std::exchange(cpu_, now.cpu) != now.cpu;
    const bool idle = static_cast<std::size_t>(now.tasks) <= shells_.size() && !worked &&
                      Clock::now() > watch_until_;
    may_have_written_ = may_have_written_ || worked || now.tasks > std::ssize(shells_);
    if (now.memory > spec_.memory) {
      kill_all(to_string(spec_.memory) + " of memory");
    } else if (now.tasks > spec_.tasks) {
      kill_all(cat(spec_.tasks, " processes and threads"));
    } else if (may_have_written_ && Clock::now() >= next_walk_) {
      check_files(worked);
    }
    next_sample_ = Clock::now() + (idle ? idle_interval : worked ? busy_interval : quiet_interval);
  }

  void check_files(bool worked) {
    const Clock::time_point began = Clock::now();
    const std::optional<Bytes> size = measure_workspace();
    const Clock::duration pause = std::max(least_time_between_walks, 10 * (Clock::now() - began));
    next_walk_ = Clock::now() + (worked ? pause : 10 * pause);
    may_have_written_ = false;
    if (!size) return kill_all("64 levels of folders, all readable, in the workspace");
    // Only growth is punished, so that a shell can still clean up.
    if (std::exchange(workspace_size_, *size) < *size && *size > spec_.workspace_size) {
      kill_all(to_string(spec_.workspace_size) + " in the workspace");
      workspace_size_ = measure_workspace().value_or(*size);
    } else if (launcher_.scratch.over_limit()) {
      kill_all(cat(to_string(spec_.box.disk), " or ", most_files, " temporary files"));
      launcher_.scratch.empty();
    }
  }

  std::optional<Bytes> measure_workspace() const {
    Bytes size;
    const bool whole = walk(workspace_.get(), "", [&](int, const auto&, const struct stat& status) {
      size.count +=
          std::max(static_cast<std::uint64_t>(status.st_blocks) * 512, least_file_size.count);
    });
    return whole ? std::optional(size) : std::nullopt;
  }

  void kill_all(const std::string& limit) {
    kill_descendants(0);
    for (const Shell& shell : shells_) {
      send_message(shell.ending.get(), Value::List{128 + SIGKILL, limit});
    }
    shells_.clear();
  }

  const Launcher& launcher_;
  const ShellBoxSpec& spec_;
  Fd signals_, workspace_;
  std::vector<Shell> shells_;
  std::vector<Fd> held_calls_;  ///< Each lasts while any process of its shell does.
  TreeMeter meter_;
  Seconds cpu_{};
  Bytes workspace_size_;
  bool may_have_written_ = false;
  Clock::time_point next_sample_ = Clock::now() + idle_interval, next_walk_, watch_until_;
};

}  // namespace

void keep_shells(const Launcher& launcher, const ShellBoxSpec& spec) {
  try {
    ShellKeeper(launcher, spec).serve();
  } catch (const std::exception&) {
    kill_descendants(0);
    throw;
  }
  kill_descendants(0);
}

}  // namespace proctor::sandbox
