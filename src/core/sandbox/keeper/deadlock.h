#pragma once

#include <sys/types.h>

namespace proctor::sandbox {

/// Whether every thread of a sleeping process waits with no deadline, and no timer can wake it.
/// False wherever /proc does not tell.
bool waits_forever(pid_t process);

}  // namespace proctor::sandbox
