#include "core/sandbox/folder_tree.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/text.h"

namespace proctor::sandbox {
namespace {

constexpr int deepest_walk = 64;

}  // namespace

Fd open_folder(int at, const std::string& name) {
  return Fd(::openat(at, name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

std::vector<std::string> names_in(int folder) {
  std::vector<std::string> names;
  alignas(dirent64) std::array<char, 8192> buffer;
  ::lseek(folder, 0, SEEK_SET);
  // By its number, since glibc has the function only from 2.30.
  for (ssize_t size = 0;
       (size = ::syscall(SYS_getdents64, folder, buffer.data(), buffer.size())) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(buffer.data() + at);
      const std::string_view name = entry->d_name;
      if (name != "." && name != "..") names.emplace_back(name);
      at += entry->d_reclen;
    }
  }
  return names;
}

bool walk(int folder, const std::string& prefix, const Visitor& visit, int depth) {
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

bool remains_as_folder(int folder, const std::string& name) {
  if (::unlinkat(folder, name.c_str(), 0) == 0 || errno == EBUSY || errno == ENOENT) return false;
  if (errno != EISDIR) throw_errno("remove a scratch file");
  // By descriptor, as the name may be a link by now.
  const Fd handle(::openat(folder, name.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  struct stat outer{}, inner{};
  ::fstat(folder, &outer);
  if (::fstat(handle.get(), &inner) != 0 || inner.st_dev != outer.st_dev) return false;
  if ((inner.st_mode & S_IRWXU) != S_IRWXU) {
    ::chmod(cat("/proc/self/fd/", handle.get()).c_str(), S_IRWXU);
  }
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

OwnedFolder::~OwnedFolder() {
  const Fd folder = open_folder(AT_FDCWD, path);
  if (!folder) return;
  try {
    remove_contents(folder.get());
  } catch (const std::exception&) {
    return;
  }
  ::rmdir(path.c_str());
}

}  // namespace proctor::sandbox
