#include "services/shell/shell.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <thread>

#include "core/base/text.h"

namespace proctor::shell {
namespace {

using namespace std::chrono_literals;
using End = Result::End;

constexpr Seconds polling_interval = 50ms;
constexpr int tries_to_abandon = 20;
constexpr std::size_t longest_reply = 256;

// Ours are moved to high numbers, and are closed while a command runs. A SIGINT that comes while
// bash waits for a child counts only if that child dies of it, but a trap runs after the wait.
std::string greeting() {
  return cat("exec 60<&3 61>&4 62>&5 63>&0 3<&- 4>&- 5>&-; set +o history; ",
             "unset HISTFILE MAILCHECK PS1 PS2; trap '\\builtin kill -INT $$' ",
             sandbox::abandon_signal, "; ");
}

constexpr std::string_view source_line =
    "\\builtin . /dev/fd/59 59<&60 </dev/null >&61 2>&62 60<&- 61>&- 62>&- 63>&-\n";

std::string find_bash() {
  for (const char* path : {"/bin/bash", "/usr/bin/bash"}) {
    if (exists(path)) return path;
  }
  if (const auto path = find_on_path("bash")) return real_path(*path);
  throw JudgeError("sessions need bash; install it with: sudo apt-get install bash");
}

Pipe make_output_pipe() {
  Pipe pipe = make_pipe();
  // The shell may run as another user, and must be able to open /dev/stdout.
  ::fchmod(pipe.read.get(), 0666);
  must(::fcntl(pipe.read.get(), F_SETFL, O_NONBLOCK), "configure a pipe");
  return pipe;
}

// Only what is there now: a process in the background could write for ever.
void pass_on(const Fd& pipe, Channel channel, const Shell::Sink& sink) {
  int size = 0;
  if (::ioctl(pipe.get(), FIONREAD, &size) != 0 || size == 0) return;
  std::string bytes(static_cast<std::size_t>(size), '\0');
  const ssize_t count = ::read(pipe.get(), bytes.data(), bytes.size());
  if (count <= 0 || !sink) return;
  sink(channel, std::string_view(bytes).substr(0, static_cast<std::size_t>(count)));
}

}  // namespace

std::string as_word(std::string_view text) {
  std::string word = "'";
  for (const char letter : text) letter == '\'' ? word += "'\\''" : word += letter;
  return word + '\'';
}

Shell::Shell(sandbox::ShellBox& box, const std::string& setup) : box_(box) {
  auto [ours, theirs] = make_socket_pair();
  socket_ = std::move(ours);
  script_.reset(must(::memfd_create("command", MFD_CLOEXEC), "make a memory file"));
  Pipe output = make_output_pipe();
  Pipe errors = make_output_pipe();
  send(cat(greeting(), setup, '\n'));
  auto started =
      box.start({find_bash(), "--norc", "--noprofile", "--noediting", "+H", "-i"}, theirs.get(),
                std::array{script_.get(), output.write.get(), errors.write.get()});
  id_ = started.id;
  ending_signal_ = std::move(started.ending);
  output_ = std::move(output.read);
  errors_ = std::move(errors.read);
}

// A shell that is gone or does not read shows up as one that does not answer.
void Shell::send(std::string_view line) const {
  ::send(socket_.get(), line.data(), line.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
}

// One command's `set -e` should not end the shell when a later one fails.
std::string Shell::status_request() {
  return cat("\\builtin echo ", ++sequence_, " \"$? ${!-}\" >&63; \\builtin set +e\n");
}

const std::optional<Shell::Outcome>& Shell::ending() {
  pollfd signal{.fd = ending_signal_.get(), .events = POLLIN};
  if (ending_ || ::poll(&signal, 1, 0) <= 0) return ending_;
  ending_ = Outcome{End::session_stopped};
  if (const auto end = sandbox::ShellBox::read_end(ending_signal_)) {
    ending_ = end->limit.empty() ? Outcome{End::exited, end->code}
                                 : Outcome{End::over_limit, std::nullopt, end->limit};
  }
  return ending_;
}

std::optional<int> Shell::read_status() {
  std::array<char, longest_reply> chunk;
  const ssize_t count = ::recv(socket_.get(), chunk.data(), chunk.size(), MSG_DONTWAIT);
  if (count == 0 || (count < 0 && errno == ECONNRESET)) socket_.reset();
  if (count <= 0) return std::nullopt;
  replies_.append(chunk.data(), static_cast<std::size_t>(count));
  std::optional<int> status;
  for (std::size_t end = 0; (end = replies_.find('\n')) != std::string::npos;) {
    const auto words = split(std::string_view(replies_).substr(0, end), ' ');
    if (words.size() == 3 && words[0] == cat(sequence_)) {
      std::from_chars(words[1].begin(), words[1].end(), status.emplace());
      if (std::exchange(last_background_, words[2]) != words[2]) {
        background_tick_ = sandbox::current_tick();
      }
    }
    replies_.erase(0, end + 1);
  }
  if (replies_.size() > longest_reply) replies_.clear();
  return status;
}

void Shell::drain(const Sink& sink) const {
  pass_on(output_, Channel::output, sink);
  pass_on(errors_, Channel::errors, sink);
}

std::optional<Shell::Outcome> Shell::step(Seconds patience, const Sink& sink) {
  box_.keep_watch();
  std::array<pollfd, 4> sources = {{{socket_.get(), POLLIN},
                                    {ending_signal_.get(), POLLIN},
                                    {output_.get(), POLLIN},
                                    {errors_.get(), POLLIN}}};
  const auto pause = std::chrono::ceil<std::chrono::milliseconds>(patience);
  if (::poll(sources.data(), sources.size(), static_cast<int>(pause.count())) <= 0) return {};
  std::optional<Outcome> outcome;
  if (sources[0].revents != 0) {
    if (const std::optional<int> status = read_status()) outcome = Outcome{End::exited, status};
  }
  if (!outcome && sources[1].revents != 0) outcome = ending();
  // After the status, which the command's output has gone before.
  drain(sink);
  if (sources[2].revents == POLLHUP) output_.reset();
  if (sources[3].revents == POLLHUP) errors_.reset();
  return outcome;
}

Shell::Outcome Shell::run(const std::string& script, const Command& command, const Sink& sink) {
  // A timeout spares what was started before the command, which is known only to the tick.
  while (sandbox::current_tick() <= background_tick_) std::this_thread::sleep_for(1ms);
  const std::uint64_t first_tick = sandbox::current_tick();
  drain(nullptr);
  if (::ftruncate(script_.get(), 0) != 0 ||
      ::pwrite(script_.get(), script.data(), script.size(), 0) != std::ssize(script)) {
    throw_errno("hand a command to the shell");
  }
  send(cat(source_line, status_request()));

  const Clock::time_point began = Clock::now();
  Outcome outcome{End::timed_out};
  try {
    for (Seconds left = command.timeout; left > Seconds::zero();) {
      left = command.timeout - (Clock::now() - began);
      const Seconds patience = std::clamp(left, Seconds::zero(), polling_interval);
      // The last look is taken without room too, since the command may have ended long ago.
      if (left > Seconds::zero() && command.wait_for_room && !command.wait_for_room(patience)) {
        box_.keep_watch();
      } else if (auto ended = step(patience, sink)) {
        return *ended;
      }
      if (command.cancelled && command.cancelled()) {
        outcome.end = End::cancelled;
        break;
      }
    }
  } catch (...) {
    abandon(first_tick);
    throw;
  }
  abandon(first_tick);
  return outcome;
}

void Shell::abandon(std::uint64_t since_tick) {
  for (int tries = 0; tries < tries_to_abandon && !ending_; ++tries) {
    box_.interrupt(id_, since_tick);
    // Asked anew, since an interrupted shell may drop a line that it was reading.
    const Clock::time_point until = Clock::now() + 50ms;
    send('\n' + status_request());
    while (Clock::now() < until) {
      if (step(10ms, nullptr)) return;
    }
  }
  if (ending_) return;
  kill();
  ending_ = Outcome{End::timed_out};
}

}  // namespace proctor::shell
