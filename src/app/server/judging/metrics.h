#pragma once

#include <array>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "core/base/units.h"

namespace proctor::server {

/// Counters and histograms, for Prometheus. Labels are given as it reads them: `code="200"`.
class Metrics {
 public:
  struct Family {
    std::string_view name, help;
    auto operator<=>(const Family&) const = default;
  };

  static constexpr Family requests{"proctor_requests_total", "Requests, by their HTTP status."};
  static constexpr Family verdicts{"proctor_verdicts_total", "Verdicts, by their status."};
  static constexpr Family signals{"proctor_signals_total",
                                  "Signs of cheating in verdicts, by their kind."};
  static constexpr Family programs{"proctor_programs_total", "Runs of /run_code, by their status."};
  static constexpr Family judge_errors{"proctor_judge_errors_total",
                                       "Jobs that failed by a fault of proctor or the machine."};
  static constexpr Family dropped_lines{"proctor_log_lines_dropped_total",
                                        "Lines for which standard error had no room."};
  static constexpr Family latency{"proctor_request_seconds", "From a request to its reply."};
  static constexpr Family queue_wait{"proctor_queue_wait_seconds", "The wait for a lane."};

  void count(Family family, const std::string& labels);
  /// For a value that a solution may have chosen: odd ones, and too many, count as "other".
  void count_untrusted(Family family, std::string_view label, std::string_view value);
  void observe(Family family, const std::string& labels, Seconds time);

  std::string text() const;
  static std::string heading(Family family, std::string_view type);

 private:
  static constexpr std::array bounds = {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25,
                                        0.5,   1.0,    2.5,   5.0,  10.0,  25.0, 60.0};

  struct Histogram {
    std::array<std::uint64_t, bounds.size()> at_most{};
    std::uint64_t count = 0;
    double sum = 0;
  };

  mutable std::mutex mutex_;
  // An alert on errors needs the series before the first one.
  std::map<Family, std::map<std::string, std::uint64_t>> counters_ = {{judge_errors, {{"", 0}}}};
  std::map<Family, std::map<std::string, Histogram>> histograms_;
};

}  // namespace proctor::server
