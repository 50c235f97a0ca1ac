#include "core/sandbox/keeper/namespaces.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "core/base/text.h"
#include "core/sandbox/folders.h"
#include "core/sandbox/keeper/scratch.h"
#include "core/sandbox/messages.h"

// While the new root is built, it is the current folder: "./usr" is what will be "/usr".
namespace proctor::sandbox {
namespace {

constexpr const char* unreadable_file = "./sandbox/hidden";

Fd open_path(const std::string& path) {
  return Fd(must(::open(path.c_str(), O_PATH | O_CLOEXEC), "open " + path));
}

void mount_tmpfs(const std::string& target, const std::string& options) {
  must(::mount("tmpfs", target.c_str(), "tmpfs", MS_NOSUID | MS_NODEV, options.c_str()),
       "mount a tmpfs");
}

void make_mount_point(const std::string& target, bool folder) {
  if (folder) return make_folders(target);
  if (!exists(target)) write_file(target, "");
}

void bind_mount(const std::string& source, const std::string& target) {
  make_mount_point(target, is_folder(source));
  must(::mount(source.c_str(), target.c_str(), nullptr, MS_BIND | MS_REC, nullptr),
       "mount " + target.substr(1));
}

// False on kernels before 5.12.
bool make_tree_read_only(const char* path) {
  struct {
    std::uint64_t set, clear, propagation, user_namespace;
  } change{.set = MS_RDONLY | MS_NOSUID};
  constexpr unsigned recursive = 0x8000;
  return ::syscall(SYS_mount_setattr, AT_FDCWD, path, recursive, &change, sizeof change) == 0;
}

void make_mount_read_only(const std::string& path) {
  struct statvfs status{};
  must(::statvfs(path.c_str(), &status), "inspect " + path);
  // A remount must repeat the flags that the outer namespace has locked.
  const unsigned long locked = status.f_flag & (MS_NODEV | MS_NOEXEC);
  must(::mount(nullptr, path.c_str(), nullptr,
               MS_REMOUNT | MS_BIND | MS_RDONLY | MS_NOSUID | locked, nullptr),
       "protect " + path);
}

void add_own_files(const BoxSpec& spec, const Identity& identity) {
  write_file("./etc/passwd",
             cat("sandbox:x:", identity.uid, ':', identity.gid, "::/tmp:/bin/sh\n"));
  write_file("./etc/group", cat("sandbox:x:", identity.gid, ":\n"));
  write_file("./etc/hosts", "127.0.0.1 localhost sandbox\n");
  spec.drivers.write_to(cat('.', namespace_home, "/drivers"));
  for (const char* folder : {"./proc", "./tmp", "./dev/shm", "./sandbox/work", "./sandbox/disk"}) {
    make_folders(folder);
  }
  must(::mknod(unreadable_file, S_IFREG, 0), "make a file");
  must(::symlink("/proc/self/fd", "./dev/fd"), "link /dev/fd");
  int number = 0;
  for (const char* stream : {"./dev/stdin", "./dev/stdout", "./dev/stderr"}) {
    must(::symlink(cat("/proc/self/fd/", number++).c_str(), stream), "link a standard stream");
  }
}

void add_view(const View& view, const std::map<std::string, Fd>& sources) {
  for (const auto& [path, show] : view.shown) {
    const std::string target = "." + path;
    if (show) {
      bind_mount(cat("/proc/self/fd/", sources.at(path).get()), target);
    } else if (is_folder(target)) {
      mount_tmpfs(target, "mode=755");
    } else {
      bind_mount(unreadable_file, target);
    }
  }
  for (const auto& [path, target] : view.links) {
    if (view.shows(path)) continue;
    make_folders("." + parent(path));
    must(::symlink(target.c_str(), ("." + path).c_str()), "link " + path);
  }
}

// A toolchain may lie below /tmp: its read-only part of the root is carried over.
void mount_writable(const std::string& target) {
  const std::string source = "./sandbox/disk/" + base_name(target);
  make_folders(source);
  for (const std::string& name : list_folder(target)) {
    bind_mount(cat(target, '/', name), cat(source, '/', name));
  }
  bind_mount(source, target);
}

}  // namespace

void enter_namespaces(const Identity& identity) {
  auto [parent_end, child_end] = make_socket_pair();
  constexpr int flags = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWIPC | CLONE_NEWUTS |
                        CLONE_NEWNET | SIGCHLD;
  const auto child = static_cast<pid_t>(
      must(::syscall(SYS_clone, flags, nullptr, nullptr, nullptr, nullptr), "make namespaces"));
  if (child == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    parent_end.reset();
    char mapped = 0;
    if (::read(child_end.get(), &mapped, 1) != 1) ::_exit(1);
    return;
  }
  map_identity(child, identity);
  send_bytes(parent_end.get(), "m");
  ::close(keeper_control_fd);
  while (::waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  ::_exit(0);
}

void build_root(const BoxSpec& spec, const View& view, const Identity& identity) {
  // First of all: otherwise our mounts could appear on the host.
  must(::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), "make the mounts private");
  must(::sethostname("sandbox", 7), "set the host name");
  // Opened before the new root covers /tmp, where some may lie.
  std::map<std::string, Fd> sources;
  for (const auto& [path, show] : view.shown) {
    if (show) sources[path] = open_path(path);
  }
  std::map<std::string, Fd> writable;
  if (!view.workspace.empty()) writable[namespace_workspace] = open_path(view.workspace);
  if (spec.sharing != Sharing::none) {
    writable[cat(namespace_home, '/', shared_folder_name)] =
        open_path(cat(spec.meeting_place, '/', shared_folder_name));
  }
  mount_tmpfs("/tmp", "mode=755");
  must(::chdir("/tmp"), "enter the new root");

  add_own_files(spec, identity);
  for (const char* device : devices) bind_mount(device, cat('.', device));
  add_view(view, sources);
  for (const auto& entry : writable) make_folders("." + entry.first);
  if (!make_tree_read_only(".")) {
    for (const auto& entry : view.shown) make_mount_read_only("." + entry.first);
    for (const char* device : devices) make_mount_read_only(cat('.', device));
    make_mount_read_only(".");
  }
  // Read-only, so that a job cannot write to the memory of the fork server.
  must(::mount("proc", "./proc", "proc", MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC, nullptr),
       "mount /proc");
  // A little room past the limit, so that the keeper sees the limit being passed.
  mount_tmpfs("./sandbox/disk", cat("size=", spec.disk.count + (1_MiB).count,
                                    ",nr_inodes=", most_files + 100, ",mode=700"));
  for (const char* target : {"./sandbox/work", "./tmp", "./dev/shm"}) mount_writable(target);
  mount_tmpfs("./sandbox/disk", "ro");
  for (const auto& [path, source] : writable) {
    bind_mount(cat("/proc/self/fd/", source.get()), "." + path);
  }

  must(::syscall(SYS_pivot_root, ".", "."), "change the root");
  must(::umount2(".", MNT_DETACH), "drop the old root");
  must(::chdir("/"), "enter the new root");
}

}  // namespace proctor::sandbox
