#include "core/sandbox/supervisor.h"

#include <algorithm>
#include <array>
#include <cerrno>

#include "core/sandbox/cancellation.h"
#include "core/value/wire.h"

namespace proctor::sandbox {
namespace {

// The keeper's samples wake us far more often; this is for a keeper that hangs.
constexpr int longest_wait_milliseconds = 1000;

Seconds wall_cap(Seconds limit) { return 10 * limit + Seconds(10); }

bool hit_a_limit(const std::optional<Exit>& exit) {
  return exit && exit->cause != Exit::Cause::exited && exit->cause != Exit::Cause::signalled;
}

}  // namespace

Supervisor::Supervisor(Process& process, Seconds limit, Process* peer)
    : process_(process), peer_(peer), limit_(limit) {
  restart_clock();
}

Supervisor::~Supervisor() { process_.channel_.kept.erase(0, consumed_); }

Usage Supervisor::usage() const {
  Usage sum = process_.usage();
  if (peer_ != nullptr) {
    sum.cpu += peer_->usage().cpu;
    sum.queued += peer_->usage().queued;
    sum.since = std::max(sum.since, peer_->usage().since);
  }
  return sum;
}

void Supervisor::restart_clock() {
  started_ = Clock::now();
  usage_at_start_ = usage();
}

bool Supervisor::out_of_time() const {
  const Usage now = usage();
  if (now.cpu - usage_at_start_.cpu > limit_) return true;
  if (Clock::now() - started_ > wall_cap(limit_)) return true;
  // By the keeper's stamps, so that neither its start nor a delay of ours counts against the job.
  const Seconds elapsed = now.until - std::max(started_, now.since);
  return elapsed - (now.queued - usage_at_start_.queued) > limit_;
}

void Supervisor::wait() {
  CancellationScope::check();
  std::array<pollfd, 2 * Process::poll_count> entries{};
  process_.prepare_poll(entries.data());
  if (peer_ != nullptr) peer_->prepare_poll(entries.data() + Process::poll_count);
  const nfds_t count = (peer_ != nullptr ? 2 : 1) * Process::poll_count;
  if (::poll(entries.data(), count, longest_wait_milliseconds) < 0) {
    if (errno == EINTR) return;
    throw_errno("wait for the sandbox");
  }
  process_.handle_poll(entries.data());
  if (peer_ == nullptr) return;
  peer_->handle_poll(entries.data() + Process::poll_count);
  if (!ends_with_peer_) peer_->channel_.kept.clear();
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
