#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <cstdint>
#include <map>
#include <vector>

#include "core/sandbox/box.h"

// The keeper adopts every orphan, so a job's processes are its descendants, read from /proc.
namespace proctor::sandbox {

/// Of a process with one thread.
std::vector<pid_t> children_of(pid_t pid);

/// 0 if there is no such process.
pid_t parent_of(pid_t pid);

struct Origin {
  pid_t session = 0;
  std::uint64_t start_tick = 0;  ///< In clock ticks since the machine started.
};

Origin origin_of(pid_t pid);

/// Kills a process and all that descend from it, as far as they can be seen now.
void kill_tree(pid_t root);

Seconds cpu_time(const rusage& usage);

/// Kills the children of another process, and nothing else even if an id is used again.
void kill_children_of(pid_t pid);

/// Kills and reaps all our descendants but `spared` and its own. Gives the CPU time that they used.
Seconds kill_descendants(pid_t spared);

/// Where the keeper cannot adopt orphans: kills the other members of the session of `leader`.
void kill_unadopted(pid_t leader);

/// Measures one job, again and again.
class TreeMeter {
 public:
  struct Sample {
    Seconds cpu{}, queued{};
    Bytes memory;
    int tasks = 0;
    Activity activity = Activity::on_disk;  ///< Never `stuck`.
    /// The tree's only process, if it has only one and no thread has run since the last sample.
    pid_t still_process = 0;
  };

  /// Past `memory_limit`, it takes the trouble to count pages that processes share only once.
  Sample sample(std::vector<pid_t> roots, Bytes memory_limit);

 private:
  std::map<pid_t, Seconds> queued_by_thread_;
  Seconds queued_{};
  std::uint64_t turns_ = 0;
};

}  // namespace proctor::sandbox
