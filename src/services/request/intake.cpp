#include "services/request/intake.h"

#include <malloc.h>

#include "core/base/units.h"

namespace proctor::request {
namespace {

constexpr Bytes large = 256_KiB;

std::mutex& turns() {
  static std::mutex mutex;
  return mutex;
}

// Left to itself, malloc lets each thread's heap keep up to 64 MiB that is free: it raises the
// thresholds, and does not shrink a heap whose small blocks lie in its fast lists.
void fix_thresholds() {
  ::mallopt(M_MXFAST, 0);
  ::mallopt(M_MMAP_THRESHOLD, static_cast<int>((1_MiB).count));
  ::mallopt(M_TRIM_THRESHOLD, static_cast<int>((1_MiB).count));
}

}  // namespace

Intake::Intake(std::size_t bytes) {
  if (bytes < large.count) return;
  turn_ = std::unique_lock(turns());
  fix_thresholds();
}

Intake::~Intake() {
  if (turn_) ::malloc_trim(0);
}

void release_memory_of(std::size_t bytes) {
  if (bytes >= large.count) ::malloc_trim(0);
}

}  // namespace proctor::request
