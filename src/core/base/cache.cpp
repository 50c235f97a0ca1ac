#include "core/base/cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cstdint>
#include <cstdio>
#include <utility>

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/mapping.h"
#include "core/base/text.h"

// An entry is its content followed by the content's CRC-32. That finds damage, and a single
// run, which checks a megabyte of drivers, would feel a stronger hash.
namespace proctor::cache {
namespace {

constexpr std::size_t checksum_size = sizeof(std::uint32_t);

// From 1, so that a file of zeros does not pass.
std::string checksum(std::string_view content) {
  const auto sum = static_cast<std::uint32_t>(
      ::crc32_z(1, reinterpret_cast<const Bytef*>(content.data()), content.size()));
  return {reinterpret_cast<const char*>(&sum), checksum_size};
}

std::string entry_path(std::string_view kind, std::string_view key) {
  return cat(folder(), '/', kind, '/', sha256(key));
}

// Entries hold code and expected values, so another user's are not to be trusted.
bool is_own_folder() {
  struct stat status{};
  return ::stat(folder().c_str(), &status) == 0 && status.st_uid == ::geteuid();
}

bool is_intact(std::string_view entry) {
  return entry.size() >= checksum_size &&
         entry.ends_with(checksum(entry.substr(0, entry.size() - checksum_size)));
}

}  // namespace

std::string folder() {
  if (const std::string base = environment("XDG_CACHE_HOME"); base.starts_with('/')) {
    return base + "/proctor";
  }
  const std::string home = environment("HOME");
  return home.starts_with('/') ? home + "/.cache/proctor" : "";
}

std::optional<std::string> load(std::string_view kind, std::string_view key) {
  if (!is_own_folder()) return std::nullopt;
  std::optional<std::string> entry = try_read_file(entry_path(kind, key));
  if (!entry || !is_intact(*entry)) return std::nullopt;
  entry->resize(entry->size() - checksum_size);
  return entry;
}

Fd open(std::string_view kind, std::string_view key) {
  if (!is_own_folder()) return {};
  Fd file(::open(entry_path(kind, key).c_str(), O_RDONLY | O_CLOEXEC));
  try {
    return file && is_intact(Mapping(file).content()) ? std::move(file) : Fd();
  } catch (const JudgeError&) {
    return {};
  }
}

void store(std::string_view kind, std::string_view key, std::string_view content) {
  if (folder().empty()) return;
  const std::string path = entry_path(kind, key);
  const std::string draft = cat(path, '.', random_token());
  try {
    make_folders(parent(folder()));
    ::mkdir(folder().c_str(), 0700);
    write_file(draft, cat(content, checksum(content)));
    must(std::rename(draft.c_str(), path.c_str()), "store a cache entry");
  } catch (const JudgeError&) {
    ::unlink(draft.c_str());
  }
}

}  // namespace proctor::cache
