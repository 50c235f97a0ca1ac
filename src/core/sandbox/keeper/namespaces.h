#pragma once

#include "core/sandbox/keeper/identity.h"
#include "core/sandbox/keeper/view.h"

namespace proctor::sandbox {

/// Returns in a child that is pid 1 of new user, mount, pid, ipc, uts and network namespaces.
/// The caller's own process only waits for it, and then exits.
void enter_namespaces(const Identity& identity);

/// Inside those namespaces: where the view's workspace is.
constexpr const char* namespace_workspace = "/workspace";

/// Replaces the file system by the view, the drivers, and one small tmpfs behind `work`, /tmp and
/// /dev/shm. Nothing else is writable, but for the view's workspace and the shared folder.
void build_root(const BoxSpec& spec, const View& view, const Identity& identity);

}  // namespace proctor::sandbox
