#include "services/shell/workspace.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstring>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/sandbox/folder_tree.h"
#include "core/sandbox/keeper/identity.h"

namespace proctor::shell {
namespace {

using Kind = FileError::Kind;

constexpr std::size_t deepest_path = 60;
constexpr int tries_to_remove = 5;
// Without O_NONBLOCK, opening a FIFO would wait for its other end.
constexpr int file_flags = O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;

[[noreturn]] void refuse(Kind kind, std::string_view path, std::string_view cause) {
  throw FileError(kind, cat('\'', shorten(printable(path), 200), "' ", cause));
}

// Says why `name` in `folder`, a part of `path`, could not be opened.
[[noreturn]] void explain(const Fd& folder, const std::string& name, std::string_view path) {
  const int cause = errno;
  struct stat status{};
  ::fstatat(folder.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW);
  if (cause == ELOOP || S_ISLNK(status.st_mode)) {
    refuse(Kind::invalid_path, path, "is or crosses a symbolic link, and those are not followed");
  }
  if (cause == ENOENT) refuse(Kind::not_found, path, "does not exist");
  if (cause == ENOTDIR) refuse(Kind::not_a_folder, path, "is not a folder, or lies below a file");
  if (cause == EISDIR) refuse(Kind::not_a_file, path, "is a folder");
  if (cause == ENXIO) refuse(Kind::not_a_file, path, "is not a regular file");
  if (cause == EACCES || cause == ENAMETOOLONG) {
    refuse(Kind::invalid_path, path, cat("cannot be used: ", std::strerror(cause)));
  }
  errno = cause;
  throw_errno(cat("open ", printable(path)));
}

void require_regular(const Fd& file, std::string_view path) {
  struct stat status{};
  must(::fstat(file.get(), &status), "inspect a file");
  if (S_ISREG(status.st_mode)) return;
  refuse(Kind::not_a_file, path, S_ISDIR(status.st_mode) ? "is a folder" : "is not a regular file");
}

// Fails if somebody is changing the tree meanwhile.
void remove_tree(const Fd& above, const std::string& name) {
  if (!sandbox::remains_as_folder(above.get(), name)) return;
  sandbox::remove_contents(sandbox::open_folder(above.get(), name).get());
  must(::unlinkat(above.get(), name.c_str(), AT_REMOVEDIR), "remove a folder");
}

Entry describe(int folder, const std::string& path, const struct stat& status) {
  using namespace std::chrono;
  // A shell can set any time, and the clock holds only so many years.
  const seconds since_1970(std::clamp<time_t>(status.st_mtim.tv_sec, 0, 8'000'000'000));
  Entry entry{
      .name = path,
      .size = static_cast<std::uint64_t>(status.st_size),
      .modified = system_clock::time_point(since_1970 + nanoseconds(status.st_mtim.tv_nsec)),
      .permissions = status.st_mode & 0777U};
  if (S_ISREG(status.st_mode)) entry.type = Entry::Type::file;
  if (S_ISDIR(status.st_mode)) entry.type = Entry::Type::folder;
  if (S_ISLNK(status.st_mode)) {
    entry.type = Entry::Type::link;
    std::array<char, PATH_MAX> target;
    const ssize_t size = ::readlinkat(folder, base_name(path).c_str(), target.data(), PATH_MAX);
    entry.target.assign(target.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
  }
  return entry;
}

}  // namespace

Workspace::Workspace(const std::string& folder, std::string seen_as) {
  make_folders(folder);
  folder_ = real_path(folder);
  seen_as_ = seen_as.empty() ? folder_ : std::move(seen_as);
  const sandbox::Identity identity = sandbox::identity_for_workspace(folder_);
  owner_ = identity.uid;
  // A shell may have closed the folder even to its owner.
  if (::access(folder_.c_str(), R_OK | X_OK) != 0) ::chmod(folder_.c_str(), 0755);
  const Fd top = open_folder(".");
  struct stat status{};
  if (!identity.switched || (::fstat(top.get(), &status) == 0 && status.st_uid == owner_)) return;
  sandbox::walk(top.get(), "", [&](int at, const std::string& path, const struct stat&) {
    must(::fchownat(at, base_name(path).c_str(), owner_, owner_, AT_SYMLINK_NOFOLLOW),
         "hand over a file");
  });
  hand_over(top);
}

void Workspace::hand_over(const Fd& file) const {
  if (owner_ != ::geteuid()) must(::fchown(file.get(), owner_, owner_), "hand over a file");
}

std::string Workspace::relative(std::string_view path) const {
  if (path.size() >= PATH_MAX || path.find('\0') != std::string_view::npos) {
    refuse(Kind::invalid_path, path, "is too long, or holds a NUL byte");
  }
  const auto leave = [&] { refuse(Kind::invalid_path, path, "is outside " + seen_as_); };
  if (path.starts_with('/') && !is_within(path, seen_as_)) leave();
  std::vector<std::string> parts;
  for (const auto part : split(path.substr(path.starts_with('/') ? seen_as_.size() : 0), '/')) {
    if (part == "..") {
      if (parts.empty()) leave();
      parts.pop_back();
    } else if (!part.empty() && part != ".") {
      parts.emplace_back(part);
    }
  }
  return parts.empty() ? "." : join(parts, "/");
}

Fd Workspace::open_parent(const std::string& path, bool create) const {
  Fd folder = sandbox::open_folder(AT_FDCWD, folder_);
  if (!folder) explain(folder, folder_, ".");
  std::vector<std::string_view> parts = split(path, '/');
  parts.pop_back();
  if (create && parts.size() > deepest_path) refuse(Kind::invalid_path, path, "is too deep");
  for (const std::string_view part : parts) {
    const std::string name(part);
    const bool made = create && ::mkdirat(folder.get(), name.c_str(), 0755) == 0;
    Fd inner = sandbox::open_folder(folder.get(), name);
    if (!inner) explain(folder, name, path);
    if (made) hand_over(inner);
    folder = std::move(inner);
  }
  return folder;
}

Fd Workspace::open_folder(std::string_view path) const {
  const std::string inner = relative(path);
  const Fd above = open_parent(inner);
  Fd folder = sandbox::open_folder(above.get(), base_name(inner));
  if (!folder) explain(above, base_name(inner), inner);
  return folder;
}

void Workspace::require_folder(std::string_view path) const { open_folder(path); }

void Workspace::write(std::string_view path, std::string_view content) const {
  const std::string inner = relative(path);
  if (path.ends_with('/')) refuse(Kind::not_a_file, path, "names a folder");
  const std::string name = base_name(inner);
  const Fd above = open_parent(inner, true);
  const auto create = [&] {
    return Fd(::openat(above.get(), name.c_str(), O_WRONLY | O_CREAT | file_flags, 0644));
  };
  Fd file = create();
  if (!file && (errno == EACCES || errno == ETXTBSY)) {
    ::unlinkat(above.get(), name.c_str(), 0);
    file = create();
  }
  if (!file) explain(above, name, inner);
  require_regular(file, inner);
  hand_over(file);
  if (::ftruncate(file.get(), 0) != 0 || !write_all(file.get(), content)) {
    throw_errno("write " + printable(inner));
  }
}

Fd Workspace::open(std::string_view path) const {
  const std::string inner = relative(path);
  const Fd above = open_parent(inner);
  Fd file(::openat(above.get(), base_name(inner).c_str(), O_RDONLY | file_flags));
  if (!file) explain(above, base_name(inner), inner);
  require_regular(file, inner);
  return file;
}

std::string Workspace::read(std::string_view path, Bytes limit) const {
  const Fd file = open(path);
  std::string content;
  std::array<char, 65536> chunk;
  while (const ssize_t count =
             must(::read(file.get(), chunk.data(), chunk.size()), "read a file")) {
    content.append(chunk.data(), static_cast<std::size_t>(count));
    if (content.size() > limit.count) refuse(Kind::too_large, path, "is over " + to_string(limit));
  }
  return content;
}

void Workspace::remove(std::string_view path) const {
  const std::string inner = relative(path);
  if (inner == ".") refuse(Kind::invalid_path, path, "is the workspace itself");
  const std::string name = base_name(inner);
  const Fd above = open_parent(inner);
  if (::unlinkat(above.get(), name.c_str(), 0) == 0) return;
  if (errno != EISDIR) explain(above, name, inner);
  for (int tries = 1;; ++tries) {
    try {
      return remove_tree(above, name);
    } catch (const JudgeError& error) {
      if (tries == tries_to_remove) refuse(Kind::busy, inner, cat("is in use: ", error.what()));
    }
  }
}

std::vector<Entry> Workspace::list(std::string_view path) const {
  const Fd folder = open_folder(path);
  std::vector<Entry> entries;
  for (const std::string& name : sandbox::names_in(folder.get())) {
    struct stat status{};
    if (::fstatat(folder.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) continue;
    entries.push_back(describe(folder.get(), name, status));
  }
  std::ranges::sort(entries, {}, &Entry::name);
  return entries;
}

std::vector<Entry> Workspace::tree(std::string_view path, std::size_t most) const {
  std::vector<Entry> entries;
  sandbox::walk(open_folder(path).get(), "", [&](int at, const auto& name, const auto& status) {
    if (entries.size() < most) entries.push_back(describe(at, name, status));
  });
  std::ranges::sort(entries, {}, &Entry::name);
  return entries;
}

void remove_workspace(const std::string& folder) {
  const Fd above(::open(parent(folder).c_str(), O_PATH | O_CLOEXEC));
  if (above) remove_tree(above, base_name(folder));
}

}  // namespace proctor::shell
