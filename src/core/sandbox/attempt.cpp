#include "core/sandbox/attempt.h"

namespace proctor::sandbox {
namespace {

thread_local int depth = 0;

}  // namespace

RepeatedAttempt::RepeatedAttempt() { ++depth; }

RepeatedAttempt::~RepeatedAttempt() { --depth; }

bool RepeatedAttempt::active() { return depth > 0; }

}  // namespace proctor::sandbox
