#include "core/sandbox/process.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "core/base/text.h"
#include "core/sandbox/attempt.h"
#include "core/sandbox/messages.h"

namespace proctor::sandbox {
namespace {

enum Slot { control_slot, requests_slot, output_slot, errors_slot, channel_slot };

constexpr std::size_t pipe_size = 65536;

Fd without_blocking(Fd fd) {
  must(::fcntl(fd.get(), F_SETFL, O_NONBLOCK), "configure a pipe");
  return fd;
}

}  // namespace

Pipe make_job_pipe() {
  Pipe pipe = make_pipe();
  ::fchmod(pipe.read.get(), 0666);
  return pipe;
}

Process::Process(Box& box, const Job& job, const Streams& streams)
    : box_(box),
      output_limit_(streams.output_limit.count),
      linked_(!streams.extra.empty() || streams.input_pipe >= 0 || streams.output_pipe >= 0) {
  const Fd input = make_sealed_file(streams.input);
  Pipe requests = make_job_pipe();
  Pipe output = make_job_pipe();
  Pipe errors = make_job_pipe();
  Pipe channel = make_job_pipe();
  std::vector<int> descriptors = {input.get(), output.write.get(), errors.write.get(),
                                  requests.read.get(), channel.write.get()};
  descriptors.insert(descriptors.end(), streams.extra.begin(), streams.extra.end());
  if (streams.input_pipe >= 0) descriptors[STDIN_FILENO] = streams.input_pipe;
  if (streams.output_pipe >= 0) descriptors[STDOUT_FILENO] = streams.output_pipe;
  if (job.program) descriptors.push_back(job.program->get());

  requests_ = without_blocking(std::move(requests.write));
  output_ = {without_blocking(std::move(output.read)), streams.output_kept.count};
  errors_ = {without_blocking(std::move(errors.read)), (64_KiB).count};
  channel_ = {without_blocking(std::move(channel.read)), SIZE_MAX};
  // If the keeper is gone, the reason waits on its socket.
  send_job(box_.control_.get(), job, descriptors);
  held_ = {std::move(requests.read), std::move(output.write), std::move(errors.write),
           std::move(channel.write)};
}

Process::~Process() {
  try {
    stop();
  } catch (const std::exception&) {
    box_.close();
  }
}

void Process::send(std::string bytes) { send_borrowed(owned_.emplace_back(std::move(bytes))); }

void Process::send_borrowed(std::string_view bytes) {
  if (!bytes.empty()) unsent_.push_back(bytes);
  flush();
}

void Process::finish_sending() {
  last_sent_ = true;
  flush();
}

void Process::flush() {
  while (!unsent_.empty()) {
    std::string_view& next = unsent_.front();
    const ssize_t count = ::write(requests_.get(), next.data(), next.size());
    if (count < 0) break;
    next.remove_prefix(static_cast<std::size_t>(count));
    if (next.empty()) unsent_.pop_front();
  }
  if (unsent_.empty()) owned_.clear();
  if (unsent_.empty() && last_sent_) requests_.reset();
  last_fed_ = Clock::now();
}

std::size_t Process::receive(Capture& capture) {
  std::array<char, pipe_size> chunk;
  const ssize_t count = ::read(capture.pipe.get(), chunk.data(), chunk.size());
  if (count <= 0) return 0;
  const auto size = static_cast<std::size_t>(count);
  capture.total += size;
  capture.kept.append(chunk.data(), std::min(size, capture.room - capture.kept.size()));
  return size;
}

void Process::receive_report() {
  const std::optional<Value> report = receive_message(box_.control_.get());
  if (!report || kind_of(*report) == Say::fault || kind_of(*report) == Say::unavailable) {
    box_.close();
    if (!report) throw JudgeError("the sandbox ended unexpectedly");
    if (kind_of(*report) == Say::unavailable) throw IsolationUnavailable(report->at(1).text());
    throw JudgeError(report->at(1).text());
  }
  usage_ = unpack_usage(report->at(1));
  if (kind_of(*report) == Say::usage) return;
  exit_ = unpack_exit(report->at(2));
  for (Capture* capture : {&output_, &errors_, &channel_}) {
    while (receive(*capture) > 0) {
    }
  }
  if (kind_of(*report) == Say::doubtful_exit && !RepeatedAttempt::active()) {
    throw JudgeError(cat("a job was ended by signal ", exit_->code, ", perhaps from outside"));
  }
}

void Process::prepare_poll(pollfd* entries) const {
  if (!box_.control_ && !exit_) throw JudgeError("the sandbox has closed");
  const auto watch = [&](Slot slot, const Fd& fd, short events) {
    entries[slot] = {.fd = exit_ || events == 0 ? -1 : fd.get(), .events = events};
  };
  watch(control_slot, box_.control_, POLLIN);
  watch(requests_slot, requests_, unsent_.empty() ? 0 : POLLOUT);
  watch(output_slot, output_.pipe, POLLIN);
  watch(errors_slot, errors_.pipe, POLLIN);
  watch(channel_slot, channel_.pipe, POLLIN);
}

bool Process::handle_poll(const pollfd* entries) {
  std::size_t most_read = 0;
  if (entries[requests_slot].revents != 0) flush();
  for (const auto& [slot, capture] :
       {std::pair{output_slot, &output_}, {errors_slot, &errors_}, {channel_slot, &channel_}}) {
    if (entries[slot].revents != 0) most_read = std::max(most_read, receive(*capture));
  }
  if (entries[control_slot].revents != 0) receive_report();
  return entries[requests_slot].revents == 0 && most_read < pipe_size / 2;
}

const Exit& Process::stop(Seconds grace) {
  if (exit_) return *exit_;
  pollfd control{.fd = box_.control_.get(), .events = POLLIN};
  for (const auto end = Clock::now() + grace; !exit_ && Clock::now() < end;) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(end - Clock::now());
    if (::poll(&control, 1, std::max(0, static_cast<int>(left.count()))) > 0) receive_report();
  }
  if (!exit_ && box_.control_) send_message(box_.control_.get(), message(Say::stop));
  while (!exit_) receive_report();
  return *exit_;
}

}  // namespace proctor::sandbox
