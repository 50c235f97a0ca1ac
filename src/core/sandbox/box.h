#pragma once

#include <sys/types.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/base/fd.h"
#include "core/base/files.h"
#include "core/base/units.h"
#include "core/sandbox/drivers.h"

namespace proctor::sandbox {

enum class Isolation { namespaces, landlock, none };

std::string_view name(Isolation isolation);

/// The machine does not allow the tier that was asked for.
class IsolationUnavailable : public JudgeError {
 public:
  using JudgeError::JudgeError;
};

/// A job starts in an empty working folder; the box's drivers are beside it, read-only.
constexpr std::string_view drivers_folder = "../drivers";

/// A box's part in the folder that it shares with the other boxes of its meeting place. Their jobs
/// see the folder at one path and as one user. What it holds counts towards each job's disk, and is
/// removed when the last of the running jobs has ended.
enum class Sharing {
  none,
  as_tests,
  as_solution,  ///< Can put only regular files and folders there: no link, device, FIFO or socket.
};

/// A path in the host's temporary folder that nothing has. Makes nothing.
std::string new_scratch_path();

struct BoxSpec {
  Isolation isolation = Isolation::namespaces;
  std::vector<std::string> visible;  ///< Read-only paths, beyond the system's programs.
  std::vector<std::string> hidden;   ///< Paths that stay unreadable, even below a visible one.
  Drivers drivers;
  std::vector<std::string> environment;  ///< NAME=value, beyond PATH, HOME, TMPDIR, LANG and TZ.
  std::vector<std::string> fork_server;  ///< The command of a warm fork server, if there is one.
  Bytes stack = 8_MiB;
  Bytes disk = 256_MiB;
  int newest_landlock_abi = 1000;  ///< Lets tests take the paths of older kernels.
  Sharing sharing = Sharing::none;
  std::string meeting_place;  ///< From `new_scratch_path`. A lane gives all its boxes the same.
};

/// Absolute paths, as a box's jobs see them.
struct Folders {
  std::string work, drivers, temporary;
  std::string shared;  ///< Empty without `Sharing`.
};

struct Job {
  std::vector<std::string> command;  ///< With an absolute program; empty for a warm fork.
  std::vector<File> files;           ///< Put into the working folder.
  Bytes memory = 512_MiB;
  int tasks = 256;      ///< Processes and threads together.
  std::string collect;  ///< A subfolder of the working folder whose files are to come back.
  /// Put into the shared folder by the first job to start, so give jobs that meet the same.
  std::vector<File> shared_files;
  /// For a warm fork: the server loads these first, once each, and on no job's clock.
  std::vector<std::string> warm_modules;
  bool counts_writes = false;  ///< Fills in `Usage::written`.

  // These are only for a job with a command.
  bool starts_in_shared_folder = false;  ///< That is then its current folder and its TMPDIR.
  std::vector<std::string> environment;  ///< NAME=value, ahead of the box's.
  std::optional<Bytes> stack;            ///< In place of the box's.
  /// An ELF binary in a `make_sealed_file`, run without a copy. `command` then only names it.
  std::shared_ptr<const Fd> program;
};

/// What a job's threads were doing when they were last seen, from the most active down.
enum class Activity {
  unseen,    ///< The job has not been seen yet.
  runnable,  ///< One has a processor, or waits for one.
  on_disk,   ///< One waits in the kernel, as for a disk.
  asleep,
  stuck,  ///< All wait with no deadline, so only another process can wake them.
};

/// Of a job's whole process tree.
struct Usage {
  Seconds cpu{};
  Seconds queued{};  ///< Spent ready to run, but waiting for a processor.
  Bytes peak_memory;
  Clock::time_point since, until;  ///< When the job began, and when this was measured.
  Activity activity = Activity::unseen;
  Clock::time_point still_since;  ///< While it is stuck: no thread has run since then.
  Bytes written;                  ///< To any descriptor. Known at the end, if the job asks for it.
};

struct Exit {
  enum class Cause { exited, signalled, stopped, memory_limit, task_limit, disk_limit };
  Cause cause = Cause::exited;
  int code = 0;             ///< The exit code or the signal.
  std::vector<File> files;  ///< Named relative to `Job::collect`.

  bool succeeded() const { return cause == Cause::exited && code == 0; }
};

/// A lasting sandbox that runs one job at a time, and is emptied after each. Start a job by making
/// a `Process`. The constructor does not wait: a box that cannot be set up fails its first job.
class Box {
 public:
  explicit Box(const BoxSpec& spec);
  Box(const Box&) = delete;
  Box& operator=(const Box&) = delete;
  ~Box();

  const Folders& folders() const { return folders_; }

  /// Starts the teardown, which the destructor then waits for.
  void close() { control_.reset(); }

 private:
  friend class Process;
  Folders folders_;
  Fd control_;
  pid_t keeper_ = -1;
};

/// Boxes are kept by a fresh copy of the running program. Call this first in `main`: in such a
/// copy it does not return.
void become_keeper_if_asked(int argc, char** argv);

}  // namespace proctor::sandbox
