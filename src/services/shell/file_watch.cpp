#include "services/shell/file_watch.h"

#include <fcntl.h>
#include <fnmatch.h>

#include <cerrno>
#include <csignal>

#include "core/base/text.h"

namespace proctor::shell {
namespace {

constexpr std::size_t most_entries = 100'000;
constexpr std::chrono::milliseconds time_to_settle{500};

// The kernel grants a lease only on a file that nobody has open for writing.
bool may_be_written(const Workspace& files, const std::string& path) {
  try {
    const Fd file = files.open(path);
    // Should a writer come while we hold the lease, the signal is one that does nothing.
    return ::fcntl(file.get(), F_SETSIG, SIGURG) == 0 &&
           ::fcntl(file.get(), F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
  } catch (const FileError&) {
    return true;
  }
}

}  // namespace

bool matches_glob(std::string_view pattern, std::string_view path) {
  const std::vector<std::string_view> names = split(path, '/');
  // For each number of names, whether the pattern so far matches the first that many.
  std::vector<bool> matched(names.size() + 1);
  matched[0] = true;
  for (const std::string_view part : split(pattern, '/')) {
    if (part == "**") {
      for (std::size_t at = 0; at < names.size(); ++at) {
        if (matched[at]) matched[at + 1] = true;
      }
      continue;
    }
    for (std::size_t at = names.size(); at-- > 0;) {
      matched[at + 1] = matched[at] && ::fnmatch(cat(part).c_str(), cat(names[at]).c_str(), 0) == 0;
    }
    matched[0] = false;
  }
  return matched.back();
}

std::optional<Entry> FileWatch::look() {
  for (const Entry& entry : files_.tree(".", most_entries)) {
    if (entry.type != Entry::Type::file || !matches_glob(pattern_, entry.name)) continue;
    Sighting& last = seen_[entry.name];
    if (last.entry.name.empty() || last.entry.size != entry.size ||
        last.entry.modified != entry.modified) {
      last = {entry, Clock::now()};
    }
    const bool settled = Clock::now() - last.since > time_to_settle ||
                         std::chrono::system_clock::now() - entry.modified > time_to_settle;
    if (settled && !may_be_written(files_, entry.name)) return entry;
  }
  return std::nullopt;
}

}  // namespace proctor::shell
