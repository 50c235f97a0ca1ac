#include "core/sandbox/keeper/diagnosis.h"

#include <sys/prctl.h>
#include <sys/utsname.h>

#include <cerrno>
#include <cstring>
#include <string_view>

#include "core/base/files.h"
#include "core/base/text.h"

namespace proctor::sandbox {
namespace {

constexpr std::string_view lift_profile = "docker run --security-opt seccomp=unconfined";

bool setting_is(const char* name, std::string_view value) {
  return trim(try_read_file(cat("/proc/sys/", name)).value_or("")) == value;
}

bool has_seccomp_profile() { return ::prctl(PR_GET_SECCOMP) > 0; }

// gVisor gives every kernel this date.
bool under_gvisor() {
  return contains(try_read_file("/proc/version").value_or(""), "Sun Jan 10 15:06:54 PST 2016");
}

// Containers cover parts of /proc, and the kernel then allows no fresh mount of it.
bool proc_is_masked() {
  return contains(try_read_file("/proc/self/mounts").value_or(""), " /proc/sys proc ro");
}

}  // namespace

bool linux_is_at_least(const char* version) {
  utsname system{};
  return ::uname(&system) == 0 && ::strverscmp(system.release, version) >= 0;
}

std::string why_no_namespaces(int error) {
  if (error == ENOSPC) return "the limit on them is reached: sysctl user.max_user_namespaces=15000";
  if (under_gvisor())
    return "this gVisor lacks a part of them: try a newer runsc, or set PROCTOR_ISOLATION=none";
  if (error == EINVAL) return "the kernel was built without them: CONFIG_USER_NS";
  if (setting_is("kernel/unprivileged_userns_clone", "0")) {
    return "they are switched off: sysctl kernel.unprivileged_userns_clone=1";
  }
  if (has_seccomp_profile())
    return cat("a container's seccomp profile forbids them: ", lift_profile);
  if (setting_is("kernel/apparmor_restrict_unprivileged_userns", "1")) {
    return "AppArmor restricts them: install proctor's .deb, or "
           "sysctl kernel.apparmor_restrict_unprivileged_userns=0";
  }
  if (proc_is_masked()) {
    return "a container masks /proc: docker run --security-opt systempaths=unconfined";
  }
  return "";
}

std::string why_no_landlock(int error) {
  if (under_gvisor()) return "gVisor does not have it";
  if (!linux_is_at_least("5.13")) return "it needs Linux 5.13";
  if (error == EOPNOTSUPP) return "it is switched off: add landlock to the kernel's lsm= parameter";
  std::string compiled_out = "the kernel was built without it: CONFIG_SECURITY_LANDLOCK";
  if (!has_seccomp_profile()) return compiled_out;
  // An old profile answers a call that it does not know as a kernel without the call would.
  return cat("a container's seccomp profile forbids it: a newer Docker, or ", lift_profile,
             error == ENOSYS ? "; or else " + compiled_out : "");
}

}  // namespace proctor::sandbox
