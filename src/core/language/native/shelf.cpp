#include "core/language/native/shelf.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <mutex>

#include "core/base/cache.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/sandbox/box.h"

namespace proctor::native::shelf {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_entries = 24;

void discard(const std::string& path) {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

struct Temporary {
  std::string path = sandbox::new_scratch_path();
  ~Temporary() { discard(path); }
};

// Compilers may run as another user, whatever our umask.
void open_to_all(const std::string& path) {
  ::chmod(path.c_str(), is_folder(path) ? 0755 : 0644);
  for (const std::string& name : list_folder(path)) open_to_all(cat(path, '/', name));
}

bool make_own_folder(const std::string& path, mode_t mode) {
  if (::mkdir(path.c_str(), mode) == 0) ::chmod(path.c_str(), mode);
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 && status.st_uid == ::geteuid() &&
         ::access(path.c_str(), W_OK) == 0;
}

void drop_least_used(const std::string& root) {
  std::vector<std::pair<fs::file_time_type, std::string>> entries;
  for (const std::string& name : list_folder(root)) {
    std::error_code ignored;
    const std::string path = cat(root, '/', name);
    entries.emplace_back(fs::last_write_time(path, ignored), path);
  }
  std::ranges::sort(entries, std::greater());
  for (std::size_t at = most_entries; at < entries.size(); ++at) discard(entries[at].second);
}

std::string path_of(std::string_view key) { return cat(folder(), '/', sha256(key).substr(0, 32)); }

}  // namespace

std::string folder() {
  if (const std::string cache = cache::folder(); !cache.empty()) {
    std::error_code ignored;
    fs::create_directories(parent(cache), ignored);
    if (make_own_folder(cache, 0700) && make_own_folder(cache + "/compiled", 0755)) {
      return real_path(cache + "/compiled");
    }
  }
  static const Temporary temporary;
  if (!make_own_folder(temporary.path, 0755)) throw_errno("make " + temporary.path);
  return temporary.path;
}

bool has(std::string_view key) { return exists(path_of(key)); }

std::string entry(std::string_view key, const std::function<std::vector<File>()>& make) {
  std::string path = path_of(key);
  const auto mark_used = [&] { return ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0; };
  if (mark_used()) return path;

  // Lanes that want the same entry wait for the first, instead of each making it.
  static std::array<std::mutex, 64> mutexes;
  const std::scoped_lock lock(mutexes[std::hash<std::string>()(path) % mutexes.size()]);
  if (mark_used()) return path;
  const Temporary draft{cat(path, '.', random_token())};
  make_folders(draft.path);
  for (const File& file : make()) write_file(cat(draft.path, '/', file.name), file.content);
  open_to_all(draft.path);
  // Another process may have been quicker.
  if (std::rename(draft.path.c_str(), path.c_str()) != 0 && !exists(path)) {
    throw_errno("store " + path);
  }
  drop_least_used(parent(path));
  return path;
}

}  // namespace proctor::native::shelf
