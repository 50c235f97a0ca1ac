#pragma once

#include "core/sandbox/keeper/launcher.h"
#include "core/sandbox/shells/shell_box.h"

namespace proctor::sandbox {

/// Carries out a ShellBox's orders until it hangs up, and then kills all that is left. Whenever
/// the box passes a limit, all its processes are killed, and it goes on empty.
void keep_shells(const Launcher& launcher, const ShellBoxSpec& spec);

}  // namespace proctor::sandbox
