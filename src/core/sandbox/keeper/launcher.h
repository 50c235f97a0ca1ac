#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/sandbox/keeper/headroom.h"
#include "core/sandbox/keeper/identity.h"
#include "core/sandbox/keeper/landlock.h"
#include "core/sandbox/keeper/scratch.h"
#include "core/sandbox/keeper/seccomp.h"
#include "core/sandbox/keeper/view.h"

namespace proctor::sandbox {

/// Starts programs under all of a box's restrictions.
struct Launcher {
  struct Child {
    pid_t pid = -1;
    Fd held_calls;  ///< Gives each `HeldCall`, which the keeper must release.
  };

  /// `descriptors` become 0 and up. A fork server is shielded from its own children.
  Child launch(const Job& job, std::span<const int> descriptors, bool is_fork_server) const;

  /// For a job that has crashed. Throws if the host's limit on the stack may be the cause.
  void rule_out_short_stack(const Job& job, Bytes peak_memory) const;

  bool confines_signals() const {
    return spec.isolation == Isolation::namespaces || landlock.covers_signals();
  }

  const BoxSpec& spec;
  const View& view;
  const Scratch& scratch;
  Identity identity;
  Landlock landlock;
  TaskHeadroom headroom;

 private:
  void set_limits(const Job& job) const;
  Fd confine(bool is_fork_server) const;
  SyscallPolicy policy(bool is_fork_server, bool special_files) const;
  std::vector<std::string> variables(const Job& job) const;
};

}  // namespace proctor::sandbox
