#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <cstdint>
#include <optional>

#include "core/base/fd.h"
#include "core/base/units.h"

// The host may run out of processes, files or disk below a job's own limits. The job's failure
// would then say nothing about it, so these throw a JudgeError instead.
namespace proctor::sandbox {

constexpr rlim_t most_open_files = 1024;  ///< For each of a job's processes.

/// Throws if the host's hard limit is lower.
void require_open_files(rlim_t needed);

/// The host's limits on processes: `ulimit -u`, and a cgroup's `pids.max`.
class TaskHeadroom {
 public:
  /// Reads the cgroup, so it comes before a change of root.
  TaskHeadroom();

  /// Whether jobs could well reach the limit, so that each new process or thread is worth a check.
  bool scarce() const;

  /// Throws unless a job that has `tasks` can start another, and leave a few for proctor.
  void require_another(int tasks) const;

 private:
  rlim_t limit_;
};

/// The host's temporary folder, during one job.
class DiskHeadroom {
 public:
  /// `folder` is -1 where the job can write to no folder of the host. `own_io` is the keeper's
  /// /proc/self/io, and `server` its fork server, if it has one. Throws if there is no room.
  DiskHeadroom(int folder, Bytes limit, const Fd& own_io, pid_t server);

  void require_room() const;
  /// Once the job is reaped. Also throws if it wrote so much that it may have filled the disk, and
  /// then removed the files.
  void require_room_throughout() const;

  /// The bytes that all of the keeper's reaped jobs have written, to any descriptor.
  std::uint64_t written() const;

 private:
  int folder_;
  const Fd& own_io_;
  pid_t server_;
  std::uint64_t room_at_start_ = 0;
  std::optional<std::uint64_t>
      written_at_start_;  ///< Only where the room is below the job's limit.
};

}  // namespace proctor::sandbox
