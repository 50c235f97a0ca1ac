#pragma once

#include <sys/types.h>

#include "core/base/fd.h"
#include "core/sandbox/box.h"
#include "core/value/value.h"

namespace proctor::sandbox {

/// Starts a fresh copy of this program under `name`, which tells it what kind of box to keep.
/// `control` becomes our end of its socket.
pid_t spawn_keeper(const char* name, const Value& spec, const Folders& folders,
                   const Drivers& drivers, Fd& control);

void wait_for_keeper(pid_t keeper);

}  // namespace proctor::sandbox
