#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/fd.h"
#include "core/base/units.h"

namespace proctor::shell {

class FileError : public std::runtime_error {
 public:
  enum class Kind { invalid_path, not_found, not_a_folder, not_a_file, too_large, busy };
  FileError(Kind kind, const std::string& message) : std::runtime_error(message), kind(kind) {}
  Kind kind;
};

struct Entry {
  enum class Type { file, folder, link, other };
  std::string name;
  Type type = Type::other;
  std::uint64_t size = 0;
  std::chrono::system_clock::time_point modified;
  mode_t permissions = 0;
  std::string target;  ///< Of a link.
};

/// A session's files, from outside. A shell may change them at any moment, so no link is ever
/// followed and only regular files are opened. Paths are relative to the workspace, or absolute
/// as the shell sees them. Throws FileError.
class Workspace {
 public:
  /// Makes the folder if it is missing, and gives it to the user that its shells run as.
  /// An empty `seen_as` stands for the folder's real path.
  Workspace(const std::string& folder, std::string seen_as);

  const std::string& folder() const { return folder_; }
  const std::string& seen_as() const { return seen_as_; }

  /// Without "." and ".."; "." for the workspace itself.
  std::string relative(std::string_view path) const;

  /// Creates or overwrites a file, and the folders above it.
  void write(std::string_view path, std::string_view content) const;
  std::string read(std::string_view path, Bytes limit = 256_MiB) const;
  Fd open(std::string_view path) const;
  void remove(std::string_view path) const;  ///< With all that is below it.
  void require_folder(std::string_view path) const;

  /// Sorted by name.
  std::vector<Entry> list(std::string_view path) const;
  /// All that is below a folder, named relative to it, parents first. Stops after `most` entries.
  std::vector<Entry> tree(std::string_view path, std::size_t most) const;

 private:
  /// The folder that holds `path`, which is relative.
  Fd open_parent(const std::string& path, bool create = false) const;
  Fd open_folder(std::string_view path) const;
  void hand_over(const Fd& file) const;

  std::string folder_, seen_as_;
  uid_t owner_ = 0;
};

/// Removes a stopped session's folder, whatever its shells left there.
void remove_workspace(const std::string& folder);

}  // namespace proctor::shell
