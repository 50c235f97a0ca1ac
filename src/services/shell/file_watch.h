#pragma once

#include <map>
#include <optional>

#include "services/shell/workspace.h"

namespace proctor::shell {

/// As in a shell; a part that is `**` matches any number of folders.
bool matches_glob(std::string_view pattern, std::string_view path);

/// Looks out for a file that matches a pattern and is no longer being written.
class FileWatch {
 public:
  /// Throws FileError for a pattern that leaves the workspace.
  FileWatch(const Workspace& files, std::string_view pattern)
      : files_(files), pattern_(files.relative(pattern)) {}

  /// Call it now and then.
  std::optional<Entry> look();

 private:
  struct Sighting {
    Entry entry;
    Clock::time_point since;
  };

  const Workspace& files_;
  std::string pattern_;
  std::map<std::string, Sighting> seen_;
};

}  // namespace proctor::shell
