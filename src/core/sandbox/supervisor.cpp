#include "core/sandbox/supervisor.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "core/sandbox/cancellation.h"
#include "core/value/wire.h"

namespace proctor::sandbox {
namespace {

// The keeper's samples wake us far more often; this is for noticing a cancellation.
constexpr int longest_wait_milliseconds = 1000;

constexpr Seconds least_deadlock{0.1};
constexpr int most_limits_excused = 10;

bool hit_a_limit(const std::optional<Exit>& exit) {
  return exit && exit->cause != Exit::Cause::exited && exit->cause != Exit::Cause::signalled;
}

}  // namespace

Supervisor::Supervisor(Process& process, Seconds limit, Process* peer)
    : process_(process), peer_(peer), limit_(limit) {
  // The lane lives on after a cancellation, and so may a compiler that serves many requests.
  if (process_.abandoned_) throw JudgeError("a cancelled request has ended this process");
  restart_clock();
}

Supervisor::~Supervisor() { process_.channel_.kept.erase(0, consumed_); }

Usage Supervisor::usage() const {
  Usage sum = process_.usage();
  if (peer_ == nullptr) return sum;
  const Usage& other = peer_->usage();
  sum.cpu += other.cpu;
  sum.queued += other.queued;
  if (!peer_->exit()) sum.activity = std::min(sum.activity, other.activity);
  return sum;
}

void Supervisor::restart_clock() {
  stopwatch_ = Stopwatch(usage());
  excused_ = {};
}

void Supervisor::excuse(Seconds overhead) {
  excused_ = std::min(excused_ + overhead, limit_ * most_limits_excused);
}

bool Supervisor::out_of_time() const { return stopwatch_.charged() > limit_ + excused_; }

// Each was seen still after a moment at which all were, and after the last that we gave any.
bool Supervisor::deadlocked() const {
  if (process_.linked_ && peer_ == nullptr) return false;
  Clock::time_point since;
  Clock::time_point until = Clock::time_point::max();
  for (const Process* job : {&process_, peer_}) {
    if (job == nullptr) continue;
    if (job->exit() || job->usage().activity != Activity::stuck) return false;
    since = std::max({since, job->usage().still_since, job->last_fed_});
    until = std::min(until, job->usage().until);
  }
  return until > since + least_deadlock;
}

void Supervisor::wait() {
  try {
    CancellationScope::check();
  } catch (const Cancelled&) {
    process_.abandoned_ = true;
    process_.stop();
    throw;
  }
  std::array<pollfd, 2 * Process::poll_count> entries{};
  process_.prepare_poll(entries.data());
  if (peer_ != nullptr) peer_->prepare_poll(entries.data() + Process::poll_count);
  const nfds_t count = (peer_ != nullptr ? 2 : 1) * Process::poll_count;
  const Clock::time_point began = Clock::now();
  if (::poll(entries.data(), count, longest_wait_milliseconds) < 0) {
    if (errno == EINTR) return;
    throw_errno("wait for the sandbox");
  }
  const Seconds waited = Clock::now() - began;
  const auto stamps = [&] {
    return std::pair(process_.usage().until, (peer_ != nullptr ? *peer_ : process_).usage().until);
  };
  const auto stamps_before = stamps();
  bool kept_up = process_.handle_poll(entries.data());
  if (peer_ != nullptr) {
    kept_up = peer_->handle_poll(entries.data() + Process::poll_count) && kept_up;
    if (!ends_with_peer_) peer_->channel_.kept.clear();
  }
  if (kept_up) stopwatch_.wait(waited);
  if (stamps() != stamps_before) stopwatch_.observe(usage());
}

Supervisor::Event Supervisor::next() {
  std::string& received = process_.channel_.kept;
  while (true) {
    if (process_.flooded() || (peer_ != nullptr && peer_->flooded())) return Event::output_limit;
    if (out_of_time()) return Event::time_limit;
    const std::string_view rest = std::string_view(received).substr(consumed_);
    if (rest.size() >= wire::header_size) {
      const std::size_t size = wire::frame_size(rest);
      if (size > wire::largest_frame.count) return Event::oversized_frame;
      if (rest.size() - wire::header_size >= size) {
        frame_ = rest.substr(wire::header_size, size);
        consumed_ += wire::header_size + size;
        return Event::frame;
      }
    }
    if (process_.exit() || (peer_ != nullptr && hit_a_limit(peer_->exit()))) return Event::ended;
    if (ends_with_peer_ && peer_ != nullptr && peer_->exit()) return Event::ended;
    if (deadlocked()) {
      process_.deadlocked_ = true;
      return Event::time_limit;
    }
    received.erase(0, std::exchange(consumed_, 0));
    wait();
  }
}

bool Supervisor::has_unread_bytes() const { return process_.channel_.kept.size() > consumed_; }

Finished run_to_end(Box& box, const Job& job, Seconds limit, const Streams& streams,
                    std::string_view request) {
  Process process(box, job, streams);
  process.send_borrowed(request);
  process.finish_sending();
  Supervisor supervisor(process, limit);
  Finished finished{};
  while ((finished.event = supervisor.next()) == Supervisor::Event::frame) {
    finished.last_frame = supervisor.frame();
  }
  finished.exit = process.stop();
  finished.usage = process.usage();
  finished.output = process.output();
  finished.errors = process.errors();
  return finished;
}

}  // namespace proctor::sandbox
