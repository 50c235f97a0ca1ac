#include "core/sandbox/cancellation.h"

#include <utility>

namespace proctor::sandbox {
namespace {

thread_local const std::atomic<bool>* current = nullptr;

}  // namespace

CancellationScope::CancellationScope(const std::atomic<bool>& flag)
    : outer_(std::exchange(current, &flag)) {}

CancellationScope::~CancellationScope() { current = outer_; }

void CancellationScope::check() {
  if (current != nullptr && *current) throw Cancelled();
}

}  // namespace proctor::sandbox
