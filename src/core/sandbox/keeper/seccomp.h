#pragma once

#include <sys/types.h>

#include <vector>

#include "core/base/fd.h"

namespace proctor::sandbox {

struct SyscallPolicy {
  /// No signal reaches these or their groups, and no process joins those groups.
  std::vector<pid_t> protected_processes;
  // Each of these says that something else (namespaces, Landlock, a uid) already confines it.
  bool signals_confined = false;
  bool unix_sockets_confined = false;
  bool metadata_confined = false;
  bool truncation_confined = false;
  bool special_files = true;  ///< Whether it may make symbolic links, FIFOs and named sockets.
  bool tasks_scarce = false;  ///< The keeper checks each new process or thread.
  // Only in a box for shells.
  bool for_shells = false;
  bool own_network = false;  ///< It has a loopback interface, and no other.
};

/// Confines the calling process and its descendants. Gives the listener from which each
/// `HeldCall` is taken, if the kernel has one to give.
Fd install_filter(const SyscallPolicy& policy);

}  // namespace proctor::sandbox
