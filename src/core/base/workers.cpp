#include "core/base/workers.h"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <thread>
#include <vector>

#include "core/base/files.h"
#include "core/base/text.h"

namespace proctor {
namespace {

// In processors. Version 2 has "QUOTA PERIOD" in one file; "max" and -1 both mean no quota.
double quota_in(const std::string& folder) {
  const std::string limit =
      try_read_file(folder + "/cpu.max")
          .value_or(try_read_file(folder + "/cpu.cfs_quota_us").value_or("") +
                    try_read_file(folder + "/cpu.cfs_period_us").value_or(""));
  char* rest = nullptr;
  const double quota = std::strtod(limit.c_str(), &rest);
  const double period = std::strtod(rest, nullptr);
  return quota > 0 && period > 0 ? quota / period : HUGE_VAL;
}

double smallest_quota() {
  double smallest = HUGE_VAL;
  const std::string groups = try_read_file("/proc/self/cgroup").value_or("");
  for (const std::string_view line : split(groups, '\n')) {
    const std::vector<std::string_view> parts = split(line, ':');
    if (parts.size() != 3) continue;
    if (!parts[1].empty() && std::ranges::count(split(parts[1], ','), "cpu") == 0) continue;
    const std::string root = cat("/sys/fs/cgroup/", parts[1]);
    for (std::string_view path = parts[2];; path = path.substr(0, path.rfind('/'))) {
      smallest = std::min(smallest, quota_in(cat(root, path)));
      if (!path.starts_with('/')) break;
    }
  }
  return smallest;
}

}  // namespace

std::size_t usable_processors() {
  cpu_set_t allowed;
  const double processors = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0
                                ? CPU_COUNT(&allowed)
                                : static_cast<int>(std::thread::hardware_concurrency());
  return static_cast<std::size_t>(std::max(1.0, std::ceil(std::min(processors, smallest_quota()))));
}

void run_workers(std::size_t count, const std::function<void()>& work, Seconds interval,
                 const std::function<void()>& watch) {
  std::vector<std::future<void>> workers;
  const auto work_in_batch = [&work] {
    // A worker that wakes for each line of a sandbox should let it finish first. Sandboxes inherit
    // this, and then do not interrupt each other either.
    const sched_param no_priority{};
    ::sched_setscheduler(0, SCHED_BATCH, &no_priority);
    work();
  };
  while (workers.size() < count) workers.push_back(std::async(std::launch::async, work_in_batch));
  for (const std::future<void>& worker : workers) {
    while (worker.wait_for(interval) != std::future_status::ready) watch();
  }
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace proctor
