#include "core/base/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <cstring>

#include "core/base/error.h"
#include "core/base/text.h"

namespace proctor {
namespace {

[[noreturn]] void refuse(const std::string& path, std::string_view role, std::string_view cause) {
  throw InputError(cat("cannot read ", role, " '", path, "': ", cause));
}

}  // namespace

Fd open_input(const std::string& path, std::string_view role) {
  Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) refuse(path, role, std::strerror(errno));
  if (is_folder(path)) refuse(path, role, "it is a folder, not a file");
  return file;
}

std::string read_bytes(const std::string& path, std::string_view role, Bytes limit) {
  const Fd file = open_input(path, role);
  std::string content;
  std::array<char, 65536> chunk;
  while (const ssize_t count = ::read(file.get(), chunk.data(), chunk.size())) {
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) refuse(path, role, std::strerror(errno));
    content.append(chunk.data(), static_cast<std::size_t>(count));
    if (content.size() > limit.count) refuse(path, role, "it is larger than " + to_string(limit));
  }
  return content;
}

std::string read_input(const std::string& path, std::string_view role, Bytes limit) {
  return without_bom(read_bytes(path, role, limit));
}

std::optional<std::string> try_read_file(const std::string& path) {
  const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return file ? read_all(file.get()) : std::nullopt;
}

void write_file(const std::string& path, std::string_view content) {
  constexpr int flags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;
  Fd file(::open(path.c_str(), flags, 0666));
  if (!file && errno == ENOENT) {
    make_folders(parent(path));
    file.reset(::open(path.c_str(), flags, 0666));
  }
  if (!file || !write_all(file.get(), content)) throw_errno("write " + path);
}

void make_folders(const std::string& path) {
  if (::mkdir(path.c_str(), 0777) == 0 || errno == EEXIST) return;
  if (errno == ENOENT && parent(path) != path) {
    make_folders(parent(path));
    if (::mkdir(path.c_str(), 0777) == 0 || errno == EEXIST) return;
  }
  throw_errno("make the folder " + path);
}

std::vector<std::string> list_folder(const std::string& path) {
  std::vector<std::string> names;
  DIR* folder = ::opendir(path.c_str());
  if (folder == nullptr) return names;
  while (const dirent* entry = ::readdir(folder)) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  ::closedir(folder);
  std::sort(names.begin(), names.end());
  return names;
}

bool is_program(std::string_view content) {
  return content.starts_with("#!") || content.starts_with("\177ELF");
}

bool exists(const std::string& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0;
}

bool is_folder(const std::string& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

std::string real_path(const std::string& path) {
  std::array<char, PATH_MAX> resolved;
  return ::realpath(path.c_str(), resolved.data()) != nullptr ? resolved.data() : "";
}

std::string file_stamp(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return path;
  return cat(path, ':', status.st_size, ':', status.st_mtim.tv_sec, '.', status.st_mtim.tv_nsec,
             ':', status.st_ctim.tv_sec);
}

std::optional<std::string> find_on_path(std::string_view program) {
  const std::string folders = environment("PATH");
  for (const std::string_view folder : split(folders, ':')) {
    // A relative entry would let the folder that is being judged supply the toolchain.
    if (!folder.starts_with('/')) continue;
    std::string path = cat(folder, '/', program);
    if (::access(path.c_str(), X_OK) == 0 && !is_folder(path)) return path;
  }
  return std::nullopt;
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string base_name(std::string_view path) {
  while (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
  return std::string(path.substr(path.rfind('/') + 1));
}

std::string stem(std::string_view path) {
  std::string name = base_name(path);
  name.resize(name.size() - extension(name).size());
  return name;
}

std::string extension(std::string_view path) {
  const std::string name = base_name(path);
  const std::size_t dot = name.rfind('.');
  return dot == std::string::npos || dot == 0 ? "" : lower(name.substr(dot));
}

std::string parent(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return ".";
  return std::string(path.substr(0, std::max<std::size_t>(slash, 1)));
}

bool is_within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (path.size() == folder.size() || folder.ends_with('/') || path[folder.size()] == '/');
}

}  // namespace proctor
