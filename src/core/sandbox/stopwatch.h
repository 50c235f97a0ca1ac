#pragma once

#include "core/sandbox/box.h"

namespace proctor::sandbox {

/// The time that a job is charged: its CPU time and its sleep, but never a wait for the machine.
///
/// Sleep is estimated twice: as the time at which the job was seen asleep, and as the time that is
/// neither CPU time nor a wait for a processor. The two agree on an idle machine. Under load each
/// is too high for some jobs (the first for two that take turns, the second for one with
/// short-lived processes), so the lower is charged.
class Stopwatch {
 public:
  explicit Stopwatch(const Usage& at_start = {}) : start_(at_start), latest_(at_start) {}

  /// The judge has waited for the job for so long.
  void wait(Seconds time) { since_sample_ += time; }
  void observe(const Usage& sample);

  Seconds charged() const;

 private:
  Usage start_, latest_;
  Seconds since_sample_{}, waited_{}, seen_asleep_{};
};

}  // namespace proctor::sandbox
