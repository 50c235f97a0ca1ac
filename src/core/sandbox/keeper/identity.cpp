#include "core/sandbox/keeper/identity.h"

#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <linux/securebits.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <vector>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"

namespace proctor::sandbox {
namespace {

// systemd and the usual subordinate ranges leave the ids from here to 2^31 unused.
constexpr uid_t first_unique_id = 0x70000000;
constexpr uid_t nobody = 65534;

struct Range {
  unsigned long first, count;
};

std::vector<Range> mapped_ids(const char* map) {
  const std::optional<std::string> text = try_read_file(cat("/proc/self/", map));
  if (!text) return {{0, UINT32_MAX}};
  std::vector<Range> ranges;
  for (const std::string_view line : split(trim(*text), '\n')) {
    const std::string numbers(line);
    char* rest = nullptr;
    const unsigned long first = std::strtoul(numbers.c_str(), &rest, 10);
    std::strtoul(rest, &rest, 10);
    ranges.push_back({first, std::strtoul(rest, nullptr, 10)});
  }
  return ranges;
}

bool is_mapped(uid_t id, const char* map) {
  for (const Range& range : mapped_ids(map)) {
    if (id >= range.first && id - range.first < range.count) return true;
  }
  return false;
}

void write_setting(pid_t child, const char* name, const std::string& text) {
  const Fd file(::open(cat("/proc/", child, '/', name).c_str(), O_WRONLY | O_CLOEXEC));
  if (!file || !write_all(file.get(), text)) throw_errno(cat("write the namespace's ", name));
}

using Capabilities = std::array<__user_cap_data_struct, 2>;

Capabilities capabilities() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  Capabilities sets{};
  must(::syscall(SYS_capget, &header, sets.data()), "read the capabilities");
  return sets;
}

bool has_capability(unsigned capability) {
  return (capabilities()[0].effective >> capability & 1U) != 0;
}

}  // namespace

Identity choose_identity() {
  // Root without this capability, or alone in its user namespace, is an ordinary user in effect.
  if (::geteuid() == 0 && has_capability(CAP_SETUID) && has_capability(CAP_SETGID)) {
    for (const uid_t id : {first_unique_id + static_cast<uid_t>(::getpid()), nobody}) {
      if (is_mapped(id, "uid_map") && is_mapped(id, "gid_map")) {
        return {.uid = id, .gid = id, .switched = true, .unique = id != nobody};
      }
    }
  }
  return own_identity();
}

Identity own_identity() { return {.uid = ::geteuid(), .gid = ::getegid()}; }

bool can_keep_traversal() { return ::prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_IS_SET, 0, 0, 0) >= 0; }

Identity identity_for_workspace(const std::string& folder) {
  Identity identity = choose_identity();
  if (!identity.unique) return identity;
  struct stat status{};
  must(::stat(folder.c_str(), &status), "inspect " + folder);
  // Above the ids that come from process ids. Two workspaces may get the same, which is harmless:
  // it is not the uid that keeps them apart.
  constexpr uid_t process_ids = 1U << 22U;
  identity.uid = identity.gid =
      first_unique_id + process_ids + static_cast<uid_t>(status.st_ino % process_ids);
  return identity;
}

void map_identity(pid_t child, const Identity& identity) {
  if (!identity.switched) {
    // Before gid_map: the kernel rejects an unprivileged map while setgroups is allowed.
    write_setting(child, "setgroups", "deny");
    write_setting(child, "uid_map", cat(identity.uid, ' ', identity.uid, " 1"));
    write_setting(child, "gid_map", cat(identity.gid, ' ', identity.gid, " 1"));
    return;
  }
  // Every id, so that the keeper can reach a toolchain in anybody's home folder.
  for (const char* map : {"uid_map", "gid_map"}) {
    std::string text;
    for (const auto& [first, count] : mapped_ids(map)) {
      text += cat(first, ' ', first, ' ', count, '\n');
    }
    write_setting(child, map, text);
  }
}

bool open_to_all(const std::string& path) {
  for (std::string folder = parent(path); folder.size() > 1; folder = parent(folder)) {
    struct stat status{};
    if (::stat(folder.c_str(), &status) == 0 && (status.st_mode & S_IXOTH) == 0) return false;
  }
  return true;
}

void become(const Identity& identity, bool keep_traversal) {
  // Docker gives root only the second, wider one.
  const unsigned traversal =
      has_capability(CAP_DAC_READ_SEARCH) ? CAP_DAC_READ_SEARCH : CAP_DAC_OVERRIDE;
  const bool keeps = identity.switched && keep_traversal && has_capability(traversal);
  // Uid 0 gains nothing at exec, and a change of uid leaves the capabilities for us to set. Where
  // that is refused, as by gVisor, giving up new privileges does the first.
  constexpr unsigned secure_bits = SECBIT_NOROOT | SECBIT_NOROOT_LOCKED | SECBIT_NO_SETUID_FIXUP;
  if (::prctl(PR_SET_SECUREBITS, secure_bits) != 0 && keeps) {
    must(::prctl(PR_SET_KEEPCAPS, 1), "keep a capability");
  }
  if (identity.switched) {
    must(::setgroups(0, nullptr), "drop the groups");
    must(::setresgid(identity.gid, identity.gid, identity.gid), "change the group");
    must(::setresuid(identity.uid, identity.uid, identity.uid), "change the user");
  }
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  Capabilities sets{};
  if (keeps) sets[0].effective = sets[0].permitted = sets[0].inheritable = 1U << traversal;
  must(::syscall(SYS_capset, &header, sets.data()), "drop the capabilities");
  if (keeps) {
    must(::prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, traversal, 0, 0), "keep a capability");
  }
  must(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "give up new privileges");
}

}  // namespace proctor::sandbox
