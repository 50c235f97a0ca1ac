#include "core/sandbox/keeper/keeper.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "core/base/text.h"
#include "core/sandbox/keeper/broker.h"
#include "core/sandbox/keeper/deadlock.h"
#include "core/sandbox/messages.h"

namespace proctor::sandbox {
namespace {

using namespace std::chrono_literals;

// Most jobs end before the first sample. One that sleeps is looked at less and less often.
constexpr Clock::duration busy_interval = 10ms;
constexpr Clock::duration idle_interval = 50ms;
constexpr Seconds longest_start{60};

void record_peak(Usage& usage, std::int64_t peak_kibibytes) {
  usage.peak_memory =
      std::max(usage.peak_memory, Bytes{static_cast<std::uint64_t>(peak_kibibytes) * 1024});
}

// A judge that is not reading, as between two requests to a compiler, misses some samples.
void offer_usage(const Usage& usage) {
  pollfd judge{.fd = keeper_control_fd, .events = POLLOUT};
  if (::poll(&judge, 1, 0) > 0) send_message(keeper_control_fd, message(Say::usage, pack(usage)));
}

bool has_call(const Fd& listener) {
  pollfd source{.fd = listener.get(), .events = POLLIN};
  return ::poll(&source, 1, 0) > 0 && (source.revents & POLLIN) != 0;
}

}  // namespace

Keeper::Keeper(const Launcher& launcher, Fd own_io)
    : launcher_(launcher), own_io_(std::move(own_io)) {
  sigset_t child_ended;
  ::sigemptyset(&child_ended);
  ::sigaddset(&child_ended, SIGCHLD);
  signals_ = Fd(must(::signalfd(-1, &child_ended, SFD_CLOEXEC | SFD_NONBLOCK), "watch children"));
}

Keeper::~Keeper() {
  try {
    kill_descendants(0);
  } catch (const std::exception&) {
    ::_exit(1);
  }
}

void Keeper::start_fork_server() {
  auto [ours, theirs] = make_socket_pair();
  // Seekable input and unseekable output, as a job has: an interpreter looks only once.
  const Fd input = make_sealed_file("");
  auto [log, log_writer] = make_socket_pair();
  server_ = launcher_.launch(
      {.command = launcher_.spec.fork_server},
      std::array{input.get(), log_writer.get(), log_writer.get(), theirs.get()}, true);
  // Otherwise we would not see the server end.
  theirs.reset();
  log_writer.reset();
  server_socket_ = std::move(ours);
  server_log_ = std::move(log);
  warmed_.clear();
  await_fork_server();
}

void Keeper::warm_fork_server(const std::vector<std::string>& modules) {
  std::vector<std::string> missing;
  for (const std::string& name : modules) {
    if (warmed_.insert(name).second) missing.push_back(name);
  }
  if (missing.empty()) return;
  send_bytes(server_socket_.get(), cat('w', join(missing, " "), '\n'));
  await_fork_server();
}

// The server says when it is ready, so that its start is on no job's clock.
void Keeper::await_fork_server() {
  std::array<pollfd, 3> ends = {{{server_socket_.get(), POLLIN},
                                 {keeper_control_fd, POLLRDHUP},
                                 {server_.held_calls.get(), POLLIN}}};
  TreeMeter meter;
  Seconds asleep{};
  while (ends[0].revents == 0 && ends[1].revents == 0) {
    if (::poll(ends.data(), ends.size(), 1000) > 0) {
      if ((ends[2].revents & POLLIN) != 0)
        HeldCall(ends[2].fd).release(launcher_.confines_signals());
      continue;
    }
    const TreeMeter::Sample now = meter.sample({server_.pid}, {UINT64_MAX});
    if (now.activity != Activity::runnable) asleep += 1s;
    if (asleep + now.cpu > longest_start) throw JudgeError(server_failure());
  }
  hung_up_ = ends[1].revents != 0;
  if (!hung_up_ && !receive_message(server_socket_.get())) throw JudgeError(server_failure());
}

std::string Keeper::server_failure() {
  kill_descendants(0);
  const std::string log = read_all(server_log_.get()).value_or("");
  return cat("the fork server (", launcher_.spec.fork_server.at(0), ") ended",
             log.empty() ? "" : ": ", shorten(trim(log), 2000));
}

void Keeper::serve() {
  if (!launcher_.spec.fork_server.empty()) start_fork_server();
  while (!hung_up_) {
    std::vector<Fd> descriptors;
    const std::optional<Value> order = receive_message(keeper_control_fd, &descriptors);
    if (!order) return;
    if (kind_of(*order) != Say::start) continue;
    Job job = receive_job(keeper_control_fd, order->at(1), descriptors);
    run(std::move(job), std::move(descriptors));
  }
}

void Keeper::run(Job job, std::vector<Fd> descriptors) {
  const bool warm = job.command.empty();
  if (warm && !server_socket_) start_fork_server();
  if (warm) warm_fork_server(job.warm_modules);
  if (hung_up_) return;
  launcher_.scratch.furnish(job);
  Running running{
      .job = std::move(job),
      .disk = {launcher_.scratch.host_folder(), launcher_.spec.disk, own_io_, server_.pid},
      .interval = busy_interval};
  const std::uint64_t written_before = running.job.counts_writes ? running.disk.written() : 0;
  std::vector<int> numbers;
  numbers.reserve(descriptors.size());
  for (const Fd& descriptor : descriptors) numbers.push_back(descriptor.get());
  // Before the start, since a short job may be over when the keeper next has a processor.
  running.usage.since = Clock::now();
  if (warm) {
    send_bytes(server_socket_.get(), "f", numbers);
  } else {
    running.child = launcher_.launch(running.job, numbers, false);
  }
  descriptors.clear();
  running.next_sample = Clock::now() + busy_interval;

  while (!running.wait_status && !hung_up_) {
    wait(running);
    if (running.wait_status) break;
    if (running.killed_for) {
      kill(running);
    } else if (Clock::now() >= running.next_sample) {
      sample(running);
    }
  }
  kill_unadopted(warm ? server_.pid : running.child.pid);
  if (hung_up_) return;
  const Exit exit = finish(running);
  if (running.job.counts_writes) running.usage.written = {running.disk.written() - written_before};
  send_message(keeper_control_fd, message(ending(running, exit), pack(running.usage), pack(exit)));
}

void Keeper::wait(Running& running) {
  std::array<pollfd, 5> sources = {
      {{keeper_control_fd, POLLIN},
       {signals_.get(), POLLIN},
       {server_socket_.get(), POLLIN},
       {server_.held_calls.get(), POLLIN},
       {running.is_exiting ? -1 : running.child.held_calls.get(), POLLIN}}};
  const auto pause =
      std::chrono::ceil<std::chrono::milliseconds>(running.next_sample - Clock::now());
  if (::poll(sources.data(), sources.size(),
             running.killed_for ? 1 : static_cast<int>(std::max(pause, 0ms).count())) <= 0) {
    return;
  }
  if (sources[0].revents != 0) {
    hung_up_ = !receive_message(keeper_control_fd);
    if (!running.killed_for) running.killed_for = Exit::Cause::stopped;
  }
  if (sources[2].revents != 0) hear_fork_server(running);
  if (sources[1].revents != 0) reap(running);
  for (const pollfd& listener : {sources[3], sources[4]}) {
    if ((listener.revents & POLLIN) != 0) release_call(running, listener.fd);
  }
  if ((sources[4].revents & POLLHUP) != 0) running.is_exiting = true;
}

void Keeper::release_call(Running& running, int listener) const {
  const HeldCall call(listener);
  if (call.may_end_the_job(server_.pid)) running.may_have_ended_itself = true;
  if (call.starts_a_task() && !running.killed_for) {
    const int tasks = TreeMeter().sample(job_roots(), {UINT64_MAX}).tasks;
    if (tasks > running.job.tasks) {
      running.killed_for = Exit::Cause::task_limit;
    } else {
      launcher_.headroom.require_another(tasks);
    }
  }
  call.release(launcher_.confines_signals());
}

void Keeper::reap(Running& running) {
  signalfd_siginfo ignored{};
  while (::read(signals_.get(), &ignored, sizeof ignored) > 0) {
  }
  // Bounded, since orphans may die as fast as we reap them; the rest wait for the next turn.
  for (int count = 0; count < running.job.tasks; ++count) {
    int status = 0;
    rusage usage{};
    const pid_t pid = ::wait4(-1, &status, WNOHANG | __WALL, &usage);
    if (pid <= 0) return;
    if (pid == server_.pid) return lose_fork_server(running);
    running.reaped_cpu += cpu_time(usage);
    record_peak(running.usage, usage.ru_maxrss);
    if (pid == running.child.pid) running.wait_status = status;
  }
  ::kill(::getpid(), SIGCHLD);
}

void Keeper::hear_fork_server(Running& running) {
  const std::optional<Value> report = receive_message(server_socket_.get());
  if (!report) return lose_fork_server(running);
  running.wait_status = static_cast<int>(report->at(0).integer());
  running.reaped_cpu += Seconds(report->at(1).real());
  record_peak(running.usage, report->at(2).integer());
}

void Keeper::lose_fork_server(Running& running) {
  // Only without isolation can the job have done it.
  if (launcher_.spec.isolation != Isolation::none) throw JudgeError(server_failure());
  server_ = {};
  server_socket_.reset();
  running.wait_status = SIGKILL;
}

void Keeper::kill(const Running& running) const {
  if (running.child.pid > 0) {
    ::kill(running.child.pid, SIGKILL);
    return;
  }
  kill_children_of(server_.pid);
  if (launcher_.spec.isolation == Isolation::none) ::kill(server_.pid, SIGCONT);
}

std::vector<pid_t> Keeper::job_roots() const {
  std::vector<pid_t> roots = children_of(::getpid());
  if (std::erase(roots, server_.pid) > 0) {
    for (const pid_t child : children_of(server_.pid)) roots.push_back(child);
  }
  return roots;
}

void Keeper::sample(Running& running) const {
  const Clock::time_point began = Clock::now();
  TreeMeter::Sample now = running.meter.sample(job_roots(), running.job.memory);
  // A job that waits for the keeper does not sleep by its own choice.
  if (now.activity == Activity::asleep &&
      (has_call(server_.held_calls) || has_call(running.child.held_calls))) {
    now.activity = Activity::on_disk;
  }
  Usage& usage = running.usage;
  const Seconds cpu = now.cpu + running.reaped_cpu;
  running.interval = cpu > usage.cpu
                         ? busy_interval
                         : std::min(running.interval + busy_interval / 2, idle_interval);
  usage.cpu = std::max(usage.cpu, cpu);
  usage.queued = now.queued;
  usage.peak_memory = std::max(usage.peak_memory, now.memory);
  usage.until = began;
  // Only one process, since an alarm that does not show could end a child, and so wake its parent.
  const bool stuck = now.activity == Activity::asleep && now.still_process != 0 &&
                     (usage.activity == Activity::stuck || waits_forever(now.still_process));
  if (usage.activity != Activity::stuck) usage.still_since = Clock::now();
  usage.activity = stuck ? Activity::stuck : now.activity;
  running.killed_for = passed_limit(running, now.tasks);
  if (!running.killed_for) running.disk.require_room();
  offer_usage(usage);
  running.next_sample = Clock::now() + running.interval;
}

std::optional<Exit::Cause> Keeper::passed_limit(const Running& running, int tasks) const {
  if (running.usage.peak_memory > running.job.memory) return Exit::Cause::memory_limit;
  if (tasks > running.job.tasks) return Exit::Cause::task_limit;
  if (launcher_.scratch.over_limit()) return Exit::Cause::disk_limit;
  return std::nullopt;
}

Exit Keeper::finish(Running& running) const {
  running.usage.until = Clock::now();
  running.reaped_cpu += kill_descendants(server_.pid);
  running.usage.cpu = std::max(running.usage.cpu, running.reaped_cpu);

  const int status = *running.wait_status;
  Exit exit = WIFEXITED(status) ? Exit{Exit::Cause::exited, WEXITSTATUS(status)}
                                : Exit{Exit::Cause::signalled, WTERMSIG(status)};
  // Also for a job that passed a limit between two samples, so that timing decides nothing.
  if (const auto limit = passed_limit(running, 0)) {
    exit.cause = *limit;
  } else if (running.killed_for &&
             (running.killed_for != Exit::Cause::stopped || !WIFEXITED(status))) {
    exit.cause = *running.killed_for;
  }
  if (exit.cause <= Exit::Cause::stopped) running.disk.require_room_throughout();
  if (exit.cause == Exit::Cause::signalled && exit.code == SIGSEGV) {
    launcher_.rule_out_short_stack(running.job, running.usage.peak_memory);
  }
  if (!running.job.collect.empty()) exit.files = launcher_.scratch.collect(running.job.collect);
  launcher_.scratch.empty();
  return exit;
}

Say Keeper::ending(const Running& running, const Exit& exit) const {
  if (exit.cause != Exit::Cause::signalled || !looks_sent(exit.code) ||
      running.may_have_ended_itself) {
    return Say::exit;
  }
  const Launcher::Child& watched = running.job.command.empty() ? server_ : running.child;
  if (!watched.held_calls) return Say::doubtful_exit;
  throw JudgeError(cat("a job was ended from outside by signal ", exit.code,
                       ", as when the machine runs out of memory"));
}

}  // namespace proctor::sandbox
