#pragma once

#include <sys/stat.h>

#include <functional>
#include <string>
#include <vector>

#include "core/base/fd.h"

// For folders whose names, links, modes and depth a job has chosen: no link is ever followed.
namespace proctor::sandbox {

Fd open_folder(int at, const std::string& name);
std::vector<std::string> names_in(int folder);

using Visitor = std::function<void(int folder, const std::string& path, const struct stat&)>;

/// False if a part could not be seen.
bool walk(int folder, const std::string& prefix, const Visitor& visit, int depth = 0);

/// Unlinks anything but a folder; a folder it makes accessible. A mount point is left alone.
bool remains_as_folder(int folder, const std::string& name);

void remove_contents(int top);

/// Removes the folder at `path` with its contents, as far as it can, if there is one by then.
struct OwnedFolder {
  OwnedFolder() = default;
  OwnedFolder(const OwnedFolder&) = delete;
  OwnedFolder& operator=(const OwnedFolder&) = delete;
  ~OwnedFolder();

  std::string path;
};

}  // namespace proctor::sandbox
