#include "app/server/judging/desk.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "core/base/calendar.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "services/request/intake.h"

namespace proctor::server {
namespace {

constexpr Bytes largest_body = 32_MiB;
constexpr Bytes most_held = 256_MiB;
// Orchestrators commonly kill a process 30 seconds after they ask it to stop.
constexpr Seconds time_to_drain{25};

// A job may also have a reference judged, which is no verdict of a client's.
thread_local bool runs_jobs = false;

struct Progress {
  explicit Progress(std::size_t jobs) : left(jobs) {}

  std::atomic<std::size_t> left;
  std::atomic<bool> started = false, cancelled = false;
  Fd done{must(::eventfd(0, EFD_CLOEXEC), "wait for a lane")};
};

/// A request's part of the bytes that are held.
struct Share {
  Share(std::atomic<std::size_t>& total, std::size_t bytes)
      : total(total), bytes(bytes), fits((total += bytes) <= most_held.count) {}
  Share(const Share&) = delete;
  Share& operator=(const Share&) = delete;
  ~Share() { total -= bytes; }

  std::atomic<std::size_t>& total;
  std::size_t bytes;
  bool fits;
};

int milliseconds_until(Clock::time_point time) {
  return static_cast<int>(std::max(0.0, std::ceil(Seconds(time - Clock::now()).count() * 1000)));
}

double resident_bytes() {
  const std::string pages = try_read_file("/proc/self/statm").value_or("0 0");
  return std::stod(pages.substr(pages.find(' '))) * ::getpagesize();
}

}  // namespace

Desk::Desk(const Settings& settings, Judge& judge)
    : settings_(settings), judge_(judge), queue_(settings.jobs) {
  judge.on_verdict = [this](const Verdict& verdict) {
    if (runs_jobs) return;
    std::vector<std::string> kinds;
    kinds.reserve(verdict.signals.size());
    for (const auto& signal : verdict.signals) kinds.push_back(signal.kind);
    count_verdict(name(verdict.status), kinds);
  };
}

void Desk::count_verdict(std::string_view status, const std::vector<std::string>& signal_kinds) {
  metrics_.count(Metrics::verdicts, cat("status=\"", status, '"'));
  for (const std::string& kind : std::set(signal_kinds.begin(), signal_kinds.end())) {
    metrics_.count_untrusted(Metrics::signals, "kind", kind);
  }
}

Desk::End Desk::perform(const Request& request, std::vector<Job> jobs,
                        std::optional<Clock::time_point> start_by) {
  if (draining_) return End::draining;
  if (jobs.empty()) return End::done;
  const Share share(held_bytes_, request.body.size());
  if (!share.fits) return End::full;
  const auto progress = std::make_shared<Progress>(jobs.size());
  std::vector<request::Queue::Task> tasks;
  tasks.reserve(jobs.size());
  for (Job& job : jobs) {
    auto work = [this, progress, queued = Clock::now(), run = std::move(job.work)] {
      runs_jobs = true;
      progress->started = true;
      metrics_.observe(Metrics::queue_wait, "", Clock::now() - queued);
      run(progress->cancelled);
      if (--progress->left == 0) ::eventfd_write(progress->done.get(), 1);
    };
    tasks.push_back({std::move(work), {progress, &progress->cancelled}, job.suite});
  }
  if (!queue_.add(std::move(tasks), start_by ? SIZE_MAX : settings_.most_waiting)) return End::full;

  std::array<pollfd, 2> events = {{{progress->done.get(), POLLIN}, {request.socket, POLLRDHUP}}};
  while (true) {
    const int patience = start_by && !progress->started ? milliseconds_until(*start_by) : -1;
    const int ready = ::poll(events.data(), events.size(), patience);
    if (ready < 0 || (ready == 0 && progress->started)) continue;
    if (events[0].revents != 0) return End::done;
    progress->cancelled = true;
    queue_.purge();
    if (ready == 0) return End::late;
    return draining_ ? End::draining : End::client_gone;
  }
}

void Desk::add_route(Router& router, const char* path, Route handler) {
  auto answer = [this, &router, path, handler = std::move(handler)](const Request& request,
                                                                    Clock::time_point came) {
    Value::Map line = {{"event", "request"}, {"id", request.id}, {"route", path}};
    Response response;
    try {
      response = handler(request, came, line);
    } catch (const std::exception& error) {
      line.emplace_back("error", shorten(error.what(), 400));
      response = router.failure(request);
    }
    request::release_memory_of(request.body.size());
    const Seconds took = Clock::now() - came;
    const std::string route = cat("route=\"", path, '"');
    metrics_.count(Metrics::requests, cat(route, ",code=\"", response.status, '"'));
    metrics_.observe(Metrics::latency, route, took);
    line.insert(line.end(),
                {{"code", response.status}, {"milliseconds", std::round(took.count() * 1e4) / 10}});
    log(std::move(line));
    return response;
  };
  router.quick(
      "POST", path,
      [answer = std::move(answer)](const Request& request) {
        return Response{.later = [&, came = Clock::now()] { return answer(request, came); }};
      },
      {.largest_body = largest_body});
}

void Desk::drain() {
  draining_ = true;
  const auto [waiting, running] = queue_.load();
  if (waiting + running == 0) return;
  log({{"event", "draining"}, {"waiting", waiting}, {"running", running}});
  log({{"event", "drained"}, {"complete", queue_.wait_until_empty(time_to_drain)}});
}

void Desk::log(Value::Map fields) {
  fields.emplace(fields.begin(), "time", calendar::iso_now());
  const std::string line = json::write(fields) + '\n';
  const std::scoped_lock lock(log_mutex_);
  // A log that nobody reads must not stop the judging.
  pollfd stream{.fd = STDERR_FILENO, .events = POLLOUT};
  if (::poll(&stream, 1, 0) <= 0 || !write_all(STDERR_FILENO, line)) {
    metrics_.count(Metrics::dropped_lines, "");
  }
}

std::string Desk::exposition() const {
  const Judge::Load lanes = judge_.load();
  const auto gauge = [](const char* name, const char* help, auto value) {
    return Metrics::heading({name, help}, "gauge") + cat(name, ' ', value, '\n');
  };
  return cat(gauge("proctor_queue_waiting", "Jobs that wait for a lane.",
                   queue_.load().waiting + lanes.waiting),
             gauge("proctor_queue_bytes", "The size of the requests that wait or run.",
                   held_bytes_.load()),
             gauge("proctor_queue_limit", "With so many waiting, requests get 429.",
                   settings_.most_waiting),
             gauge("proctor_lanes", "Jobs that can run at once.", settings_.jobs),
             gauge("proctor_lanes_busy", "Jobs that are running.", lanes.busy),
             gauge("proctor_lanes_idle", "Lanes that are kept warm.", lanes.idle),
             gauge("process_resident_memory_bytes", "The server's memory, without its sandboxes.",
                   resident_bytes()),
             metrics_.text());
}

}  // namespace proctor::server
