#include "core/sandbox/shells/shell_box.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <ctime>

#include "core/sandbox/folders.h"
#include "core/sandbox/messages.h"
#include "core/sandbox/shells/orders.h"
#include "core/sandbox/spawn.h"

namespace proctor::sandbox {

Value pack(const ShellBoxSpec& spec) {
  return Value::List{pack(spec.box), spec.workspace, spec.memory.count, spec.tasks,
                     spec.workspace_size.count};
}

ShellBoxSpec unpack_shell_spec(const Value& packed) {
  const auto bytes = [&](std::size_t at) {
    return Bytes{static_cast<std::uint64_t>(packed.at(at).integer())};
  };
  return {unpack_spec(packed.at(0)), packed.at(1).text(), bytes(2),
          static_cast<int>(packed.at(3).integer()), bytes(4)};
}

ShellBox::ShellBox(const ShellBoxSpec& spec) {
  keeper_ = spawn_keeper(shell_keeper_name, pack(spec), plan_folders(spec.box), spec.box.drivers,
                         control_);
  std::vector<Fd> attached;
  const std::optional<Value> report = receive_message(control_.get(), &attached);
  if (!report || kind_of(*report) != Say::start) {
    close();
    if (!report) throw JudgeError("the sandbox ended unexpectedly");
    if (kind_of(*report) == Say::unavailable) throw IsolationUnavailable(report->at(1).text());
    throw JudgeError(report->at(1).text());
  }
  drivers_ = report->at(1).text();
  if (!attached.empty()) proxy_socket_ = std::move(attached[0]);
}

template <typename... Items>
void ShellBox::send(std::span<const int> descriptors, Items&&... items) {
  const std::lock_guard lock(mutex_);
  if (!control_) return;
  send_message(control_.get(), Value::List{std::forward<Items>(items)...}, descriptors);
}

ShellBox::Started ShellBox::start(const std::vector<std::string>& command, int input,
                                  std::span<const int> extra) {
  auto [ours, theirs] = make_socket_pair();
  std::vector<int> descriptors = {theirs.get(), input};
  descriptors.insert(descriptors.end(), extra.begin(), extra.end());
  const int id = ++last_id_;
  send(descriptors, static_cast<int>(Order::start), id, Value::strings(command));
  return {id, std::move(ours)};
}

std::optional<ShellEnd> ShellBox::read_end(const Fd& ending) {
  const std::optional<Value> report = receive_message(ending.get());
  if (!report) return std::nullopt;
  if (report->is_string()) throw JudgeError(report->text());
  return ShellEnd{static_cast<int>(report->at(0).integer()), report->at(1).text()};
}

void ShellBox::interrupt(int id, std::uint64_t since_tick) {
  // The keeper closes the descriptor when it has obeyed.
  Pipe done = make_pipe();
  send(std::array{done.write.get()}, static_cast<int>(Order::interrupt), id, since_tick);
  done.write.reset();
  read_all(done.read.get());
}

void ShellBox::kill(int id) { send({}, static_cast<int>(Order::kill), id); }

void ShellBox::keep_watch() {
  const Clock::time_point now = Clock::now();
  if (now - last_watch_.load() < watch_period) return;
  last_watch_ = now;
  send({}, static_cast<int>(Order::watch), 0);
}

bool ShellBox::is_lost() {
  const std::lock_guard lock(mutex_);
  pollfd keeper{.fd = control_.get(), .events = POLLRDHUP};
  return ::poll(&keeper, 1, 0) > 0;
}

void ShellBox::close() {
  const std::lock_guard lock(mutex_);
  if (!control_) return;
  control_.reset();
  wait_for_keeper(keeper_);
}

std::uint64_t current_tick() {
  timespec now{};
  ::clock_gettime(CLOCK_BOOTTIME, &now);
  const long rate = ::sysconf(_SC_CLK_TCK);
  return static_cast<std::uint64_t>(now.tv_sec * rate + now.tv_nsec / (1'000'000'000 / rate));
}

}  // namespace proctor::sandbox
