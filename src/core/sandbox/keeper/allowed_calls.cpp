#include "core/sandbox/keeper/allowed_calls.h"

#include <sys/syscall.h>

// Left out on purpose: tracing and other processes' memory, mounts and namespaces, io_uring, BPF,
// and whatever would outlive a job or hold memory that no process shows (System V IPC, message
// queues, keyrings, extended attributes, memory files).
namespace proctor::sandbox {
namespace {

// clang-format off
constexpr int allowed[] = {
    // Files
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_close, SYS_close_range, SYS_lseek, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat,
    SYS_unlinkat, SYS_renameat, SYS_linkat, SYS_ftruncate, SYS_fsync,
    SYS_fdatasync, SYS_flock, SYS_umask, SYS_sendfile, SYS_copy_file_range, SYS_fadvise64,
    // Memory
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_membarrier,
    // Processes
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_setsid,
    SYS_getsid, SYS_getpgid, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_capget, SYS_prctl,
    SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_futex, SYS_getrlimit,
    SYS_getrusage, SYS_getpriority, SYS_getcpu, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_max,
    SYS_sched_get_priority_min, SYS_uname, SYS_sysinfo, SYS_getrandom,
    // Signals and time
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_restart_syscall, SYS_clock_gettime,
    SYS_clock_getres, SYS_clock_nanosleep, SYS_gettimeofday, SYS_nanosleep, SYS_times,
    SYS_getitimer, SYS_setitimer, SYS_timer_settime, SYS_timer_gettime,
    SYS_timer_getoverrun, SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime,
    SYS_timerfd_gettime,
    // Waiting, and the sockets that a job can have
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    SYS_eventfd2, SYS_listen, SYS_accept, SYS_accept4, SYS_connect, SYS_shutdown,
    SYS_getsockname, SYS_getpeername, SYS_getsockopt, SYS_setsockopt, SYS_sendto, SYS_recvfrom,
    SYS_sendmsg, SYS_recvmsg, SYS_sendmmsg, SYS_recvmmsg,
#ifdef __x86_64__
    // Older forms of the above
    SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir, SYS_rmdir,
    SYS_unlink, SYS_rename, SYS_link, SYS_dup2, SYS_pipe,
    SYS_getpgrp, SYS_arch_prctl, SYS_alarm, SYS_pause, SYS_time, SYS_poll, SYS_select,
    SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_signalfd,
#endif
};

constexpr int metadata[] = {
    SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat,
#ifdef __x86_64__
    SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat,
#endif
};

// With no capabilities, a process can only take the ids that it has; `make` does so.
constexpr int for_shells[] = {
    SYS_setuid, SYS_setgid, SYS_setreuid, SYS_setregid, SYS_setresuid, SYS_setresgid, SYS_splice,
};

constexpr int new_task[] = {
    SYS_clone,
#ifdef __x86_64__
    SYS_fork, SYS_vfork,
#endif
};

constexpr SignalCall signalling[] = {
    {SYS_kill, 1}, {SYS_tkill, 1}, {SYS_tgkill, 2}, {SYS_rt_sigqueueinfo, 1},
    {SYS_rt_tgsigqueueinfo, 2},
};
// clang-format on

}  // namespace

std::span<const int> allowed_calls() { return allowed; }
std::span<const int> shell_calls() { return for_shells; }
std::span<const int> metadata_calls() { return metadata; }
std::span<const int> task_calls() { return new_task; }
std::span<const SignalCall> signal_calls() { return signalling; }

}  // namespace proctor::sandbox
