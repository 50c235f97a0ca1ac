#include "core/sandbox/keeper/headroom.h"

#include <sched.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/sandbox/keeper/scratch.h"

namespace proctor::sandbox {
namespace {

constexpr rlim_t ample_tasks = 4096;
constexpr std::size_t spare_tasks = 8;
constexpr Bytes least_room = 256_KiB;

rlim_t cgroup_task_limit() {
  rlim_t limit = RLIM_INFINITY;
  const std::string groups = try_read_file("/proc/self/cgroup").value_or("");
  for (const std::string_view line : split(groups, '\n')) {
    const bool unified = line.starts_with("0::");
    if (!unified && !contains(line, ":pids:")) continue;
    const std::string top = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/pids";
    for (std::string group = cat(top, line.substr(line.find(':', line.find(':') + 1) + 1));
         is_within(group, top); group = parent(group)) {
      const std::string most = try_read_file(group + "/pids.max").value_or("max");
      if (!most.starts_with("max"))
        limit = std::min<rlim_t>(limit, std::strtoul(most.c_str(), nullptr, 10));
    }
  }
  return limit;
}

// Only trying tells, since the limit is shared with processes that the keeper cannot see.
bool can_start(std::size_t count) {
  alignas(16) static std::array<char, 16384> stack;
  std::vector<pid_t> started;
  while (started.size() < count) {
    const pid_t child = ::clone([](void*) { return 0; }, stack.data() + stack.size(),
                                CLONE_VM | CLONE_VFORK, nullptr);
    if (child < 0) break;
    started.push_back(child);
  }
  for (const pid_t child : started) ::waitpid(child, nullptr, __WALL);
  return started.size() == count;
}

std::uint64_t written_in(const std::string& io) {
  const std::size_t at = io.find("wchar:");
  return at == std::string::npos ? 0 : std::strtoull(&io[at + 6], nullptr, 10);
}

// All zero without a folder, as for a file system that reports no size.
struct statvfs measure(int folder) {
  struct statvfs disk{};
  if (folder >= 0) ::fstatvfs(folder, &disk);
  return disk;
}

std::uint64_t room_on(const struct statvfs& disk) {
  if (disk.f_blocks == 0) return UINT64_MAX;
  return disk.f_files != 0 && disk.f_favail == 0 ? 0 : disk.f_bavail * disk.f_frsize;
}

[[noreturn]] void out_of_disk() {
  errno = ENOSPC;
  throw_errno("give a job its disk space in TMPDIR");
}

}  // namespace

void require_open_files(rlim_t needed) {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  if (limit.rlim_max >= needed) return;
  throw JudgeError(cat("the host allows a job only ", limit.rlim_max, " open files of ",
                       most_open_files, "; raise ulimit -n"));
}

TaskHeadroom::TaskHeadroom() {
  rlimit own{};
  ::getrlimit(RLIMIT_NPROC, &own);
  limit_ = std::min(own.rlim_cur, cgroup_task_limit());
}

bool TaskHeadroom::scarce() const { return limit_ < ample_tasks; }

void TaskHeadroom::require_another(int tasks) const {
  // A keeper that is root is exempt from the limit, which its jobs are not.
  if (static_cast<rlim_t>(tasks) + spare_tasks < limit_ && can_start(spare_tasks)) return;
  errno = EAGAIN;
  throw_errno(cat("give a job its processes, as the host allows only ", limit_,
                  " (ulimit -u, or the cgroup's pids.max)"));
}

DiskHeadroom::DiskHeadroom(int folder, Bytes limit, const Fd& own_io, pid_t server)
    : folder_(folder), own_io_(own_io), server_(server) {
  const struct statvfs disk = measure(folder);
  // A job that runs out of files leaves no trace once it has removed them.
  if (disk.f_files != 0 && disk.f_favail < most_files) {
    errno = ENOSPC;
    throw_errno(cat("give a job its ", most_files, " files in TMPDIR, which has ", disk.f_favail,
                    " inodes left"));
  }
  room_at_start_ = room_on(disk);
  if (room_at_start_ < least_room.count) out_of_disk();
  if (room_at_start_ < limit.count) written_at_start_ = written();
}

// What a process has written is added to the count of the one that reaps it.
std::uint64_t DiskHeadroom::written() const {
  ::lseek(own_io_.get(), 0, SEEK_SET);
  return written_in(read_all(own_io_.get()).value_or("")) +
         written_in(try_read_file(cat("/proc/", server_, "/io")).value_or(""));
}

void DiskHeadroom::require_room() const {
  if (room_on(measure(folder_)) < least_room.count) out_of_disk();
}

void DiskHeadroom::require_room_throughout() const {
  require_room();
  if (written_at_start_ && written() + least_room.count > *written_at_start_ + room_at_start_) {
    out_of_disk();
  }
}

}  // namespace proctor::sandbox
