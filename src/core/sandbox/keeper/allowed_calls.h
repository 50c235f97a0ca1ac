#pragma once

#include <span>

namespace proctor::sandbox {

/// The system calls that a job may make with any arguments.
std::span<const int> allowed_calls();

/// What the usual command-line tools need beyond those.
std::span<const int> shell_calls();

/// Those that change a file's mode, owner or times, which Landlock does not cover.
std::span<const int> metadata_calls();

/// Those that start a process or a thread.
std::span<const int> task_calls();

/// A call whose first argument is the target of a signal.
struct SignalCall {
  int number;
  unsigned signal_argument;
};
std::span<const SignalCall> signal_calls();

}  // namespace proctor::sandbox
