#include "core/sandbox/stopwatch.h"

#include <algorithm>
#include <utility>

namespace proctor::sandbox {
namespace {

// A longer gap between samples means that proctor itself was stopped or frozen.
constexpr Seconds longest_gap{0.25};
constexpr Seconds usual_gap{0.05};

// A slow disk is the machine's, but a job can also keep itself in the kernel, and must still end.
constexpr double charge_on_disk = 0.1;

}  // namespace

void Stopwatch::observe(const Usage& sample) {
  Seconds gap = std::exchange(since_sample_, {});
  if (gap > longest_gap) gap = usual_gap;
  // Until the job was first seen, its box may have been starting.
  if (latest_.activity == Activity::unseen) gap = {};
  latest_ = sample;
  waited_ += gap;
  if (sample.activity == Activity::on_disk) seen_asleep_ += charge_on_disk * gap;
  if (sample.activity >= Activity::asleep) seen_asleep_ += gap;
}

Seconds Stopwatch::charged() const {
  const Seconds cpu = latest_.cpu - start_.cpu;
  const Seconds unexplained = waited_ - cpu - (latest_.queued - start_.queued);
  return cpu + std::clamp(unexplained, Seconds::zero(), seen_asleep_);
}

}  // namespace proctor::sandbox
