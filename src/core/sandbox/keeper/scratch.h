#pragma once

#include <string>
#include <vector>

#include "core/sandbox/box.h"
#include "core/sandbox/folder_tree.h"
#include "core/sandbox/keeper/identity.h"
#include "core/sandbox/keeper/shared_folder.h"

namespace proctor::sandbox {

constexpr std::size_t most_files = 20'000;

/// The folders that jobs can write to. Only `over_limit` may be called while a job is alive.
class Scratch {
 public:
  /// Outside namespaces, makes a private folder on the host, which ends with this object.
  Scratch(const BoxSpec& spec, Folders folders, const Identity& identity,
          const SharedFolder* shared);

  const Folders& folders() const { return folders_; }
  std::string home() const { return parent(folders_.work); }
  /// The writable folders that no other box sees.
  std::vector<std::string> private_folders() const;

  /// A writable folder in the host's TMPDIR, or -1.
  int host_folder() const;

  /// Puts the job's files in place. `empty` must follow.
  void furnish(const Job& job) const;
  std::vector<File> collect(const std::string& folder) const;
  bool over_limit() const;

  /// Leaves nothing of the last job: no file, mode or time stamp.
  void empty() const;

 private:
  OwnedFolder made_;
  bool on_host_;
  Bytes limit_;
  Folders folders_;
  const SharedFolder* shared_;
  std::vector<Fd> writable_;
};

}  // namespace proctor::sandbox
