#pragma once

#include <sys/types.h>

#include <string>

namespace proctor::sandbox {

/// The user that jobs run as.
struct Identity {
  uid_t uid;
  gid_t gid;
  bool switched = false;  ///< We are root, and jobs are not.
  bool unique = false;    ///< No other process on the machine has this uid.
};

Identity choose_identity();
Identity own_identity();

/// The same for every box that this folder is the workspace of, so that each can write to it.
Identity identity_for_workspace(const std::string& folder);

/// Called by the parent of a new user namespace.
void map_identity(pid_t child, const Identity& identity);

/// Whether a user other than the owner can walk to `path`.
bool open_to_all(const std::string& path);

/// Whether a capability can outlast `exec`. Under gVisor none can.
bool can_keep_traversal();

/// Takes on the identity, and gives up every privilege for good. `keep_traversal` keeps the right
/// to pass through closed folders, for a toolchain in root's home; Landlock still bounds reading.
void become(const Identity& identity, bool keep_traversal);

}  // namespace proctor::sandbox
