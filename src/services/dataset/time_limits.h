#pragma once

#include <mutex>
#include <optional>
#include <string_view>

#include "core/judge/judge.h"
#include "services/dataset/prepared.h"

// `--timeout auto` and `--timeout row`: limits that come from the problem, not from the user.
namespace proctor {

/// For "auto" and "row", in any letter case.
std::optional<TimeSource> time_source_named(std::string_view word);

/// The limit that one problem's reference gives. Any number of threads may use it.
///
/// Most samples end well within the least limit, so the reference is only run, once, when a sample
/// does not; that sample is then judged again if its true limit is longer.
class AutoTimeout {
 public:
  struct Run {
    const Submission& submission;
    const Tests& tests;
  };

  /// `settings.timeout` holds where the reference fails, or is in another language.
  Verdict judge(Judge& judge, Run sample, Run reference, RunSettings settings);

 private:
  struct Measure {
    bool passed = false;
    Seconds cpu{}, wall{};
    Seconds limit(Seconds fallback) const;
  };

  std::optional<Measure> known();
  Measure measure(Judge& judge, Run reference, RunSettings settings);

  std::mutex mutex_;
  std::optional<Measure> measure_;
};

/// Judges within the limits that `settings.time_source` chooses. `timeout` belongs to the problem.
Verdict judge_in_time(Judge& judge, const PreparedProblem& problem, AutoTimeout::Run sample,
                      RunSettings settings, AutoTimeout& timeout);

}  // namespace proctor
