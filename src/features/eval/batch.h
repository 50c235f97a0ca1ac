#pragma once

#include <atomic>
#include <functional>

#include "features/eval/relay.h"
#include "features/eval/results_file.h"
#include "features/eval/samples.h"
#include "features/eval/tally.h"

namespace proctor {

struct BatchOptions {
  std::size_t jobs = 1;
  RunSettings settings;
  PrepareOptions preparation;
  /// Once it is set, no sample is started, and no result that comes in is kept.
  const std::atomic<bool>* stop = nullptr;
  /// Called a few times a second on the caller's thread, while no result is being written.
  std::function<void(const Tally&)> on_progress;
  /// Called for each sample in order, by one thread at a time.
  std::function<void(const Sample&, const Outcome&)> on_result;
  /// If set, the samples are judged behind it, and not here.
  Relay* relay = nullptr;
};

/// Judges every sample, on `jobs` threads. A fault in one is that sample's judge error; only a
/// failure to write `results`, which may be null, ends the batch.
Tally run_batch(Judge& judge, const ProblemSet& problems, const Samples& samples,
                ResultsFile* results, const BatchOptions& options);

}  // namespace proctor
