#include "core/sandbox/keeper/seccomp.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <map>
#include <span>

#include "core/base/error.h"
#include "core/sandbox/keeper/allowed_calls.h"
#include "core/sandbox/keeper/diagnosis.h"

// The filter is an allow-list: any other call fails with ENOSYS, which C libraries take as an old
// kernel. It names process ids, so it is put together at each launch, on the path of every `run`.
namespace proctor::sandbox {
namespace {

#if defined(__x86_64__)
constexpr std::uint32_t architecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr std::uint32_t architecture = AUDIT_ARCH_AARCH64;
#else
#error "proctor supports x86-64 and AArch64"
#endif

using Action = std::uint32_t;
constexpr Action allow = SECCOMP_RET_ALLOW;
constexpr Action fail(std::uint32_t code) { return SECCOMP_RET_ERRNO | code; }

using Code = std::vector<sock_filter>;

sock_filter load(std::size_t offset) {
  return BPF_STMT(BPF_LD | BPF_W | BPF_ABS, static_cast<std::uint32_t>(offset));
}

/// The tests of one system call; the first that holds decides. Each looks at the low 32 bits of
/// an argument, which is all that the kernel uses of these.
class Rule {
 public:
  Rule& when(unsigned argument, std::int64_t value, Action action, std::uint32_t mask = ~0U) {
    return test(argument, value, mask, true, action);
  }
  Rule& unless(unsigned argument, std::int64_t value, Action action, std::uint32_t mask = ~0U) {
    return test(argument, value, mask, false, action);
  }
  Code otherwise(Action action) const {
    Code whole = code_;
    whole.push_back(BPF_STMT(BPF_RET | BPF_K, action));
    return whole;
  }

 private:
  Rule& test(unsigned argument, std::int64_t value, std::uint32_t mask, bool equal, Action action) {
    code_.push_back(load(offsetof(seccomp_data, args) + argument * sizeof(std::uint64_t)));
    if (mask != ~0U) code_.push_back(BPF_STMT(BPF_ALU | BPF_AND | BPF_K, mask));
    code_.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, static_cast<std::uint32_t>(value),
                             static_cast<std::uint8_t>(!equal), static_cast<std::uint8_t>(equal)));
    code_.push_back(BPF_STMT(BPF_RET | BPF_K, action));
    return *this;
  }

  Code code_;
};

Code always(Action action) { return Rule().otherwise(action); }

using Table = std::map<int, Code>;

// `held` shows a call to the keeper: see broker.h.
void add_process_rules(Table& table, const SyscallPolicy& policy, bool has_listener) {
  const Action held = has_listener ? SECCOMP_RET_USER_NOTIF : allow;
  const Action watched = policy.for_shells ? allow : held;
  const Action on_task = policy.tasks_scarce ? watched : allow;
  constexpr std::uint32_t escapes = CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC |
                                    CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET | CLONE_PARENT;
  for (const int call : task_calls()) table[call] = always(on_task);
  // A child can be told to send any signal when it ends.
  table[SYS_clone] = Rule()
                         .unless(0, 0, fail(EPERM), escapes)
                         .when(0, SIGKILL, fail(EPERM), CSIGNAL)
                         .when(0, SIGTERM, fail(EPERM), CSIGNAL)
                         .otherwise(on_task);

  Rule signal;
  Rule join_group;
  signal.when(0, -1, fail(EPERM));
  for (const pid_t pid : policy.protected_processes) {
    signal.when(0, pid, fail(EPERM)).when(0, -pid, fail(EPERM));
    join_group.when(1, pid, fail(EPERM));
  }
  for (const auto [call, which] : signal_calls()) {
    table[call] = policy.signals_confined ? Rule(signal)
                                                .when(which, SIGKILL, watched)
                                                .when(which, SIGTERM, watched)
                                                .otherwise(allow)
                                          : signal.otherwise(has_listener ? held : fail(EPERM));
  }
  table[SYS_setpgid] = join_group.otherwise(allow);
  table[SYS_timer_create] = always(watched);
  table[SYS_setrlimit] = Rule().when(0, RLIMIT_CPU, watched).otherwise(allow);

  // Only on itself: aimed at the fork server, these would change every later job.
  table[SYS_prlimit64] =
      Rule().unless(0, 0, fail(EPERM)).when(1, RLIMIT_CPU, watched).otherwise(allow);
  table[SYS_sched_setaffinity] = Rule().when(0, 0, allow).otherwise(fail(EPERM));
  table[SYS_setpriority] =
      Rule().unless(0, 0, fail(EPERM)).when(1, 0, allow).otherwise(fail(EPERM));
}

void add_file_rules(Table& table, const SyscallPolicy& policy) {
  // Libraries copy modes and times in passing, so these pretend to succeed.
  for (const int call : metadata_calls()) {
    table[call] = always(policy.metadata_confined ? allow : fail(0));
  }
  if (!policy.metadata_confined) {
    // Python's Path.touch makes a file only if setting its time to now, by its path, fails.
    table[SYS_utimensat] = Rule().when(1, 0, fail(0)).unless(2, 0, fail(0)).otherwise(fail(EPERM));
  }
  const Action on_truncation = policy.truncation_confined ? allow : fail(EACCES);
  table[SYS_truncate] = always(on_truncation);
  const auto open_rule = [&](unsigned flags) {
    if (policy.truncation_confined) return always(allow);
    return Rule()
        .when(flags, O_TRUNC | O_RDONLY, on_truncation, O_TRUNC | O_ACCMODE)
        .when(flags, O_TRUNC | O_ACCMODE, on_truncation, O_TRUNC | O_ACCMODE)
        .otherwise(allow);
  };
  table[SYS_openat] = open_rule(2);
#ifdef __x86_64__
  table[SYS_open] = open_rule(1);
#endif
  for (const int call :
       {SYS_fallocate, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_getxattr, SYS_lgetxattr,
        SYS_fgetxattr, SYS_listxattr, SYS_llistxattr, SYS_flistxattr}) {
    table[call] = always(fail(EOPNOTSUPP));
  }

  // An owner would be sent signals, and a lease would block other readers.
  Rule control;
  for (const int command : {F_SETOWN, F_SETOWN_EX, F_SETLEASE, F_NOTIFY}) {
    control.when(1, command, fail(EPERM));
  }
  table[SYS_fcntl] = control.otherwise(allow);
  Rule device_control;
  for (const int request : {FIONREAD, FIONBIO, FIOCLEX, FIONCLEX}) {
    device_control.when(1, request, allow);
  }
  table[SYS_ioctl] = device_control.otherwise(fail(ENOTTY));
}

void add_special_file_rules(Table& table, const SyscallPolicy& policy) {
  // A whiteout is a device that needs no capability.
  table[SYS_renameat2] = Rule().unless(4, 0, fail(EPERM), RENAME_WHITEOUT).otherwise(allow);
  const Action on_special = policy.special_files ? allow : fail(EACCES);
  const auto node_rule = [&](unsigned mode) {
    return Rule().when(mode, S_IFCHR, fail(EPERM), S_IFMT).otherwise(on_special);
  };
  table[SYS_mknodat] = node_rule(2);
  table[SYS_symlinkat] = table[SYS_bind] = always(on_special);
#ifdef __x86_64__
  table[SYS_mknod] = node_rule(1);
  table[SYS_symlink] = always(on_special);
#endif
}

void add_socket_rules(Table& table, const SyscallPolicy& policy) {
  Rule unix_only;
  unix_only.unless(0, AF_UNIX, fail(EACCES));
  const Action on_unix = policy.unix_sockets_confined ? allow : fail(EACCES);
  Rule open;
  if (policy.own_network) open.when(0, AF_INET, allow).when(0, AF_INET6, allow);
  table[SYS_socket] = open.unless(0, AF_UNIX, fail(EACCES)).otherwise(on_unix);
  // One of a pair of datagram sockets could still send to any named socket.
  constexpr std::uint32_t type_bits = 0xF;
  table[SYS_socketpair] = unix_only.when(1, SOCK_STREAM, allow, type_bits)
                              .when(1, SOCK_SEQPACKET, allow, type_bits)
                              .otherwise(on_unix);
}

/// A rule that holds from call number `first` up to the next span's.
struct Span {
  std::uint32_t first;
  Code code;
};

std::vector<Span> to_spans(const Table& table) {
  std::vector<Span> spans;
  const Code unknown = always(fail(ENOSYS));
  for (int call = 0; call <= table.rbegin()->first + 1; ++call) {
    const Code& code = table.contains(call) ? table.at(call) : unknown;
    const bool repeats = !spans.empty() && code.size() == 1 && spans.back().code.size() == 1 &&
                         code[0].k == spans.back().code[0].k;
    if (!repeats) spans.push_back({static_cast<std::uint32_t>(call), code});
  }
  return spans;
}

void add_binary_search(Code& program, std::span<const Span> spans) {
  if (spans.size() == 1) {
    program.insert(program.end(), spans[0].code.begin(), spans[0].code.end());
    return;
  }
  const std::size_t middle = spans.size() / 2;
  // Only an unconditional jump reaches further than 255 instructions.
  program.push_back(BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, spans[middle].first, 0, 1));
  const std::size_t jump = program.size();
  program.push_back(BPF_STMT(BPF_JMP | BPF_JA, 0));
  add_binary_search(program, spans.first(middle));
  program[jump].k = static_cast<std::uint32_t>(program.size() - jump - 1);
  add_binary_search(program, spans.subspan(middle));
}

long install(const SyscallPolicy& policy, bool has_listener) {
  Table table;
  for (const int call : allowed_calls()) table[call] = always(allow);
  if (policy.for_shells) {
    for (const int call : shell_calls()) table[call] = always(allow);
  }
  add_process_rules(table, policy, has_listener);
  add_file_rules(table, policy);
  add_special_file_rules(table, policy);
  add_socket_rules(table, policy);

  Code program = {
      load(offsetof(seccomp_data, arch)), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, architecture, 1, 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS), load(offsetof(seccomp_data, nr))};
  add_binary_search(program, to_spans(table));
  const sock_fprog filter{static_cast<unsigned short>(program.size()), program.data()};
  const unsigned flags = has_listener ? SECCOMP_FILTER_FLAG_NEW_LISTENER : 0;
  return ::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &filter);
}

}  // namespace

Fd install_filter(const SyscallPolicy& policy) {
  // An older listener cannot let a call go on.
  if (linux_is_at_least("5.5")) {
    // Fails where a container already has a listener.
    const long listener = install(policy, true);
    if (listener >= 0) return Fd(static_cast<int>(listener));
  }
  must(install(policy, false), "install a seccomp filter");
  return {};
}

}  // namespace proctor::sandbox
