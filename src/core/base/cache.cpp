#include "core/base/cache.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"

// An entry is its content followed by the content's SHA-256.
namespace proctor::cache {
namespace {

constexpr std::size_t checksum_size = 64;

std::string entry_path(std::string_view kind, std::string_view key) {
  return cat(folder(), '/', kind, '/', sha256(key));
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
  // Entries hold code and expected values, so another user's are not to be trusted.
  struct stat status{};
  if (::stat(folder().c_str(), &status) != 0 || status.st_uid != ::geteuid()) return std::nullopt;
  std::optional<std::string> entry = try_read_file(entry_path(kind, key));
  if (!entry || entry->size() < checksum_size) return std::nullopt;
  const std::string checksum = entry->substr(entry->size() - checksum_size);
  entry->resize(entry->size() - checksum_size);
  if (sha256(*entry) != checksum) return std::nullopt;
  return entry;
}

void store(std::string_view kind, std::string_view key, std::string_view content) {
  if (folder().empty()) return;
  const std::string path = entry_path(kind, key);
  const std::string draft = cat(path, '.', random_token());
  try {
    make_folders(parent(folder()));
    ::mkdir(folder().c_str(), 0700);
    write_file(draft, cat(content, sha256(content)));
    must(std::rename(draft.c_str(), path.c_str()), "store a cache entry");
  } catch (const JudgeError&) {
    ::unlink(draft.c_str());
  }
}

}  // namespace proctor::cache
