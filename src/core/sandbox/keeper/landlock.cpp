#include "core/sandbox/keeper/landlock.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "core/base/text.h"
#include "core/sandbox/keeper/diagnosis.h"

namespace proctor::sandbox {
namespace {

// Spelled out where they are newer than the headers that we build with.
constexpr std::uint64_t first_abi_rights = (1U << 13U) - 1;
constexpr std::uint64_t refer = 1U << 13U;
constexpr std::uint64_t truncate = 1U << 14U;
constexpr std::uint64_t resolve_unix = 1U << 16U;
constexpr std::uint64_t scope_abstract_sockets_and_signals = 3;

constexpr std::uint64_t read_rights =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t file_rights = LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE |
                                      LANDLOCK_ACCESS_FS_WRITE_FILE | truncate;

constexpr std::uint64_t device_rights =
    LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK;
constexpr std::uint64_t special_file_rights =
    LANDLOCK_ACCESS_FS_MAKE_SYM | LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_SOCK;

struct Handled {
  std::uint64_t files, network, scoped;
};

Fd make_ruleset(const Handled& handled) {
  return Fd(static_cast<int>(must(
      ::syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0), "make Landlock rules")));
}

int kernel_abi() {
  return static_cast<int>(
      ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION));
}

void allow(const Fd& rules, const std::string& path, std::uint64_t rights) {
  const Fd file(::open(path.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
  struct stat status{};
  if (!file || ::fstat(file.get(), &status) != 0 || S_ISLNK(status.st_mode)) return;
  const landlock_path_beneath_attr rule{S_ISDIR(status.st_mode) ? rights : rights & file_rights,
                                        file.get()};
  must(::syscall(SYS_landlock_add_rule, rules.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0),
       "allow " + path);
}

// A rule cannot have holes, so a folder with something hidden in it is allowed entry by entry.
void allow_shown(const Fd& rules, const View& view, const std::string& path) {
  if (!view.shows(path)) return;
  const auto below = view.shown.lower_bound(path + '/');
  if (below == view.shown.end() || !is_within(below->first, path)) {
    return allow(rules, path, read_rights);
  }
  allow(rules, path, LANDLOCK_ACCESS_FS_READ_DIR);
  for (const std::string& name : list_folder(path)) allow_shown(rules, view, cat(path, '/', name));
}

}  // namespace

Landlock Landlock::detect(int newest_abi) {
  const int abi = kernel_abi();
  if (abi < 1) {
    const int error = errno;
    throw IsolationUnavailable(cat("Landlock is not available: ", std::strerror(error), " (",
                                   why_no_landlock(error), ')'));
  }
  return {std::min(abi, newest_abi)};
}

Fd Landlock::make_rules(const View& view, const Scratch& scratch, Sharing sharing) const {
  const Handled handled{.files = first_abi_rights | (abi >= 2 ? refer : 0) |
                                 (covers_truncation() ? truncate : 0) |
                                 (covers_unix_sockets() ? resolve_unix : 0),
                        .scoped = covers_signals() ? scope_abstract_sockets_and_signals : 0};
  Fd rules = make_ruleset(handled);

  for (const auto& entry : view.shown) allow_shown(rules, view, entry.first);
  // Not all of /proc, which shows the command lines of other processes.
  for (const std::string& path : {scratch.folders().drivers, cat("/proc/", ::getpid()),
                                  cat("/proc/cpuinfo"), cat("/proc/meminfo"), cat("/proc/stat")}) {
    allow(rules, path, read_rights);
  }
  for (const char* device : devices) allow(rules, device, file_rights & handled.files);
  const std::uint64_t write_rights = handled.files & ~device_rights;
  for (const std::string& folder : scratch.private_folders()) allow(rules, folder, write_rights);
  if (sharing == Sharing::as_tests) allow(rules, scratch.folders().shared, write_rights);
  if (sharing == Sharing::as_solution) {
    // A folder cannot be moved to where it would gain a right. So this one, of no use without a
    // capability, keeps out folders that were filled with links elsewhere.
    constexpr std::uint64_t unique_right = LANDLOCK_ACCESS_FS_MAKE_BLOCK;
    allow(rules, scratch.folders().shared, (write_rights & ~special_file_rights) | unique_right);
  }
  if (!view.workspace.empty()) allow(rules, view.workspace, write_rights);
  return rules;
}

Fd Landlock::make_sharing_rules(const Scratch& scratch, int newest_abi) {
  if (std::min(kernel_abi(), newest_abi) < 2) return {};
  Fd rules = make_ruleset({.files = special_file_rights | device_rights | refer});
  for (const std::string& folder : scratch.private_folders()) {
    allow(rules, folder, special_file_rights | refer);
  }
  // Nothing can be moved or linked in, since the folder is a mount of its own.
  allow(rules, scratch.folders().shared, refer);
  return rules;
}

void Landlock::enforce(const Fd& rules) {
  must(::syscall(SYS_landlock_restrict_self, rules.get(), 0), "enforce Landlock rules");
}

}  // namespace proctor::sandbox
