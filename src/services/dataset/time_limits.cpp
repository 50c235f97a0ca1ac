#include "services/dataset/time_limits.h"

#include <algorithm>
#include <cmath>

#include "core/base/text.h"

namespace proctor {
namespace {

constexpr Seconds least_limit{1};
// A right sample may be so many times slower than the reference.
constexpr double margin = 5;
// A slow reference lifts the limit past the default, to so many times its own processor time. Wall
// time would let a busy machine do that.
constexpr double slow_margin = 3;
constexpr Seconds time_for_reference{60};

// To import a large library can take longer than the least limit.
bool loads_more(Judge& judge, const Submission& sample, const Submission& reference) {
  const Toolchain& toolchain = judge.toolchain(language_named(sample.language));
  const auto packages = [&](const Submission& submission) {
    std::set<std::string> all = toolchain.packages_loaded_by(submission.solution);
    for (const File& file : submission.files) all.merge(toolchain.packages_loaded_by(file));
    return all;
  };
  return !std::ranges::includes(packages(reference), packages(sample));
}

}  // namespace

std::optional<TimeSource> time_source_named(std::string_view word) {
  if (lower(word) == "auto") return TimeSource::reference;
  return lower(word) == "row" ? std::optional(TimeSource::row) : std::nullopt;
}

Seconds AutoTimeout::Measure::limit(Seconds fallback) const {
  if (!passed) return fallback;
  const Seconds exact =
      std::max({least_limit, std::min(margin * wall, fallback), slow_margin * cpu});
  return Seconds(std::round(exact.count() * 10) / 10);
}

std::optional<AutoTimeout::Measure> AutoTimeout::known() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  return lock.owns_lock() ? measure_ : std::nullopt;
}

AutoTimeout::Measure AutoTimeout::measure(Judge& judge, Run reference, RunSettings settings) {
  const std::scoped_lock lock(mutex_);
  if (measure_) return *measure_;
  settings.timeout = std::max(settings.timeout, time_for_reference);
  settings.fail_fast = true;
  settings.describe_passed = false;
  const Verdict verdict = judge.judge(reference.submission, reference.tests, settings);
  return measure_.emplace(Measure{verdict.status == Status::passed, verdict.cpu, verdict.wall});
}

Verdict AutoTimeout::judge(Judge& judge, Run sample, Run reference, RunSettings settings) {
  const auto run_within = [&](Seconds limit) {
    RunSettings limited = settings;
    limited.timeout = limit;
    return judge.judge(sample.submission, sample.tests, limited);
  };
  if (sample.submission.language != reference.submission.language) {
    return run_within(settings.timeout);
  }
  const Seconds least = loads_more(judge, sample.submission, reference.submission)
                            ? std::max(least_limit, settings.timeout)
                            : least_limit;
  if (const std::optional<Measure> time = known()) {
    return run_within(std::max(least, time->limit(settings.timeout)));
  }
  Verdict first = run_within(least);
  if (!first.has(Status::time_limit)) return first;
  const Seconds limit = measure(judge, reference, settings).limit(settings.timeout);
  if (limit > least) return run_within(limit);
  return first;
}

Verdict judge_in_time(Judge& judge, const PreparedProblem& problem, AutoTimeout::Run sample,
                      RunSettings settings, AutoTimeout& timeout) {
  if (settings.time_source == TimeSource::row) {
    settings.timeout = problem.problem().time_limit.value_or(settings.timeout);
    if (!settings.memory_is_chosen) {
      settings.memory = problem.problem().memory_limit.value_or(settings.memory);
    }
  } else if (settings.time_source == TimeSource::reference) {
    const std::optional<Submission> reference = problem.reference();
    if (reference && reference->language == sample.submission.language) {
      return timeout.judge(judge, sample, {*reference, problem.tests_for(*reference)}, settings);
    }
  }
  return judge.judge(sample.submission, sample.tests, settings);
}

}  // namespace proctor
