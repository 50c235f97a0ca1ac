#pragma once

#include <functional>
#include <optional>

#include "app/server/judging/metrics.h"
#include "app/server/services.h"
#include "services/http/server/router.h"
#include "services/request/queue.h"

namespace proctor::server {

/// What the routes that run code share: one queue for the lanes, the metrics and the log.
class Desk {
 public:
  struct Job {
    /// Must not throw, and must own what it uses: it may outlast its request.
    std::function<void(const std::atomic<bool>& cancelled)> work;
    const request::Suite* suite = nullptr;
  };

  enum class End { done, full, draining, late, client_gone };

  Desk(const Settings& settings, Judge& judge);

  /// Queues the jobs and waits for them. With `start_by`, they are queued however many wait, and
  /// given up unless they have started by then. The queue is also full when its requests are too
  /// large together.
  End perform(const Request& request, std::vector<Job> jobs,
              std::optional<Clock::time_point> start_by = {});

  /// A POST route whose requests are counted and logged. `handler` may block; it is given the time
  /// at which the request came, and may add to its line of the log.
  using Route = std::function<Response(const Request&, Clock::time_point, Value::Map& log)>;
  void add_route(Router& router, const char* path, Route handler);

  /// Takes no more jobs, and waits a while for those that it has.
  void drain();

  /// For the verdict of a job. The desk counts those of other routes itself.
  void count_verdict(std::string_view status, const std::vector<std::string>& signal_kinds);

  Metrics& metrics() { return metrics_; }
  std::string exposition() const;

 private:
  void log(Value::Map fields);

  const Settings& settings_;
  const Judge& judge_;
  Metrics metrics_;
  std::atomic<bool> draining_ = false;
  std::atomic<std::size_t> held_bytes_ = 0;  ///< The bodies of the requests in `perform`.
  std::mutex log_mutex_;
  request::Queue queue_;  ///< Last, as its tasks use the rest.
};

}  // namespace proctor::server
