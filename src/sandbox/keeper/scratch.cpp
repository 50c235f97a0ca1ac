#include "sandbox/keeper/scratch.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <functional>

#include "base/digest.h"
#include "base/text.h"
#include "sandbox/keeper/namespaces.h"

// A job chooses the names, links, modes and depth of what is here, so no link is ever followed.
namespace proctor::sandbox {
namespace {

constexpr int deepest_walk = 64;

Fd open_folder(int at, const std::string& name) {
  return Fd(::openat(at, name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

std::vector<std::string> names_in(int folder) {
  std::vector<std::string> names;
  alignas(dirent64) std::array<char, 8192> buffer;
  ::lseek(folder, 0, SEEK_SET);
  for (ssize_t size = 0; (size = ::getdents64(folder, buffer.data(), buffer.size())) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(buffer.data() + at);
      const std::string_view name = entry->d_name;
      if (name != "." && name != "..") names.emplace_back(name);
      at += entry->d_reclen;
    }
  }
  return names;
}

using Visitor = std::function<void(int folder, const std::string& path, const struct stat&)>;

// False if a part could not be seen.
bool walk(int folder, const std::string& prefix, const Visitor& visit, int depth = 0) {
  bool whole = true;
  for (const std::string& name : names_in(folder)) {
    struct stat status{};
    if (::fstatat(folder, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) continue;
    visit(folder, prefix + name, status);
    if (!S_ISDIR(status.st_mode)) continue;
    const Fd inner = open_folder(folder, name);
    if (!inner && errno != EACCES) continue;
    whole = inner && depth < deepest_walk &&
            walk(inner.get(), prefix + name + '/', visit, depth + 1) && whole;
  }
  return whole;
}

// Unlinks anything but a folder; a folder it makes accessible. A mount point is left alone.
bool remains_as_folder(int folder, const std::string& name) {
  if (::unlinkat(folder, name.c_str(), 0) == 0 || errno == EBUSY) return false;
  if (errno != EISDIR) throw_errno("remove a scratch file");
  struct stat outer{}, inner{};
  ::fstat(folder, &outer);
  ::fstatat(folder, name.c_str(), &inner, AT_SYMLINK_NOFOLLOW);
  if (inner.st_dev != outer.st_dev) return false;
  ::fchmodat(folder, name.c_str(), 0700, 0);
  return true;
}

// Inner folders are moved up to the top, so any depth takes one descriptor and no recursion.
void remove_contents(int top) {
  std::vector<std::string> pending = names_in(top);
  while (!pending.empty()) {
    const std::string name = std::move(pending.back());
    pending.pop_back();
    if (!remains_as_folder(top, name)) continue;
    const Fd folder = open_folder(top, name);
    for (const std::string& inner : names_in(folder.get())) {
      if (!remains_as_folder(folder.get(), inner)) continue;
      must(::renameat(folder.get(), inner.c_str(), top,
                      pending.emplace_back(random_token()).c_str()),
           "move a scratch folder");
    }
    must(::unlinkat(top, name.c_str(), AT_REMOVEDIR), "remove a scratch folder");
  }
}

}  // namespace

Scratch::Scratch(const BoxSpec& spec, const Identity& identity)
    : on_host_(spec.isolation != Isolation::namespaces),
      limit_(spec.disk),
      home_(namespace_home),
      temporary_("/tmp") {
  if (on_host_) {
    const std::string base = environment("TMPDIR");
    home_ = (base.empty() ? "/tmp" : base) + "/proctor-XXXXXX";
    if (::mkdtemp(home_.data()) == nullptr) throw_errno("make a folder in " + parent(home_));
    must(::chown(home_.c_str(), identity.uid, identity.gid), "hand over the scratch folder");
    temporary_ = home_ + "/tmp";
    for (const std::string& folder : {work(), temporary_, home_ + "/drivers"}) make_folders(folder);
    for (const File& file : spec.drivers) write_file(home_ + "/drivers/" + file.name, file.content);
  }
  std::vector<std::string> folders = {work(), temporary_};
  if (!on_host_) folders.emplace_back("/dev/shm");
  for (const std::string& folder : folders) {
    if (!writable_.emplace_back(open_folder(AT_FDCWD, folder))) throw_errno("open " + folder);
  }
}

Scratch::~Scratch() {
  if (!on_host_) return;
  try {
    remove_contents(open_folder(AT_FDCWD, home_).get());
    ::rmdir(home_.c_str());
  } catch (const std::exception&) {
    ::_exit(1);
  }
}

void Scratch::add(const std::vector<File>& files) const {
  for (const File& file : files) {
    if (contains("/" + file.name + "/", "/../")) {
      throw JudgeError(cat("the file name ", file.name, " leaves the working folder"));
    }
    const std::string path = cat(work(), '/', file.name);
    write_file(path, file.content);
    if (is_program(file.content)) ::chmod(path.c_str(), 0777);
  }
}

std::vector<File> Scratch::collect(const std::string& folder) const {
  std::vector<File> files;
  std::uint64_t total = 0;
  const Fd top = open_folder(writable_.front().get(), folder);
  walk(top.get(), "", [&](int at, const std::string& path, const struct stat& status) {
    total += static_cast<std::uint64_t>(status.st_size);
    if (!S_ISREG(status.st_mode) || total > limit_.count) return;
    const Fd file(::openat(at, base_name(path).c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC));
    files.push_back({path, read_all(file.get()).value_or("")});
  });
  return files;
}

bool Scratch::over_limit() const {
  std::uint64_t bytes = 0;
  std::uint64_t files = 0;
  if (on_host_) {
    for (const Fd& folder : writable_) {
      const bool whole = walk(folder.get(), "", [&](int, const auto&, const struct stat& status) {
        bytes += static_cast<std::uint64_t>(status.st_blocks) * 512;
        ++files;
      });
      // What cannot be measured could hold any amount.
      if (!whole) return true;
    }
  } else {
    struct statvfs disk{};
    ::fstatvfs(writable_.front().get(), &disk);
    bytes = (disk.f_blocks - disk.f_bfree) * disk.f_frsize;
    files = disk.f_files - disk.f_ffree;
  }
  return bytes > limit_.count || files > most_files;
}

void Scratch::empty() const {
  for (const Fd& folder : writable_) {
    must(::fchmod(folder.get(), 0777), "reset a scratch folder");
    remove_contents(folder.get());
    ::futimens(folder.get(), nullptr);
  }
}

}  // namespace proctor::sandbox
