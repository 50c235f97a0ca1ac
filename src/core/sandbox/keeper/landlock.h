#pragma once

#include "core/sandbox/keeper/scratch.h"
#include "core/sandbox/keeper/view.h"

namespace proctor::sandbox {

/// The version of Landlock in use, and what it covers. What it does not, seccomp must.
struct Landlock {
  int abi = 0;  ///< 0 where there is none.

  bool covers_truncation() const { return abi >= 3; }
  bool covers_signals() const { return abi >= 6; }
  bool covers_unix_sockets() const { return abi >= 9; }

  /// Throws IsolationUnavailable.
  static Landlock detect(int newest_abi);

  /// Rules that let the calling process read the view and write the scratch folders.
  Fd make_rules(const View& view, const Scratch& scratch, Sharing sharing) const;
  /// For namespaces: rules that only keep special files out of the shared folder. None where
  /// Landlock is missing, or so old that it would stop every move between folders.
  static Fd make_sharing_rules(const Scratch& scratch, int newest_abi);
  static void enforce(const Fd& rules);
};

}  // namespace proctor::sandbox
