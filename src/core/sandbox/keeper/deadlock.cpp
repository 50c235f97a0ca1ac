#include "core/sandbox/keeper/deadlock.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "core/base/files.h"
#include "core/base/text.h"

namespace proctor::sandbox {
namespace {

std::string kind_of_descriptor(const std::string& process, const std::string& number) {
  std::array<char, 32> kind{};
  const ssize_t size = ::readlink(cat(process, "/fd/", number).c_str(), kind.data(), kind.size());
  return {kind.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

bool may_have_a_timer(const std::string& process) {
  if (try_read_file(process + "/timers") != "") return true;
  // An `alarm` does not show, but only a handler would let the process go on after it.
  const std::string status = try_read_file(process + "/status").value_or("");
  const std::size_t caught = status.find("SigCgt:");
  if (caught == std::string::npos) return true;
  if ((std::strtoull(&status[caught + 7], nullptr, 16) >> (SIGALRM - 1) & 1U) != 0) return true;
  return std::ranges::any_of(list_folder(process + "/fd"), [&](const std::string& number) {
    const std::string kind = kind_of_descriptor(process, number);
    return contains(kind, "[timerfd]") || contains(kind, "[signalfd]");
  });
}

bool has_no_deadline(const std::string& process, const std::string& thread) {
  const std::string line = try_read_file(cat(process, "/task/", thread, "/syscall")).value_or("");
  char* rest = nullptr;
  const long call = std::strtol(line.c_str(), &rest, 10);
  if (rest == line.c_str()) return false;
  std::array<std::uint64_t, 6> arguments{};
  for (std::uint64_t& argument : arguments) argument = std::strtoull(rest, &rest, 16);
  const auto negative = [&](std::size_t at) { return static_cast<int>(arguments[at]) < 0; };
  const int futex_command = static_cast<int>(arguments[1]) & FUTEX_CMD_MASK;
  switch (call) {
    case SYS_futex:
      return (futex_command == FUTEX_WAIT || futex_command == FUTEX_WAIT_BITSET) &&
             arguments[3] == 0;
    case SYS_read:
    case SYS_readv:
      // A socket may have a deadline of its own.
      return kind_of_descriptor(process, cat(static_cast<int>(arguments[0]))).starts_with("pipe:");
    case SYS_ppoll:
      return arguments[2] == 0;
    case SYS_pselect6:
      return arguments[4] == 0;
    case SYS_epoll_pwait:
      return negative(3);
    case SYS_rt_sigsuspend:
#ifdef __x86_64__
    case SYS_pause:
#endif
      return true;
#ifdef __x86_64__
    case SYS_poll:
      return negative(2);
    case SYS_select:
      return arguments[4] == 0;
    case SYS_epoll_wait:
      return negative(3);
#endif
    default:
      return false;
  }
}

}  // namespace

bool waits_forever(pid_t process) {
  const std::string folder = cat("/proc/", process);
  const auto blocked = [&](const std::string& thread) { return has_no_deadline(folder, thread); };
  return std::ranges::all_of(list_folder(folder + "/task"), blocked) && !may_have_a_timer(folder);
}

}  // namespace proctor::sandbox
