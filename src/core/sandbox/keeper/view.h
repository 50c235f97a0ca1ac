#pragma once

#include <array>
#include <map>
#include <string>

#include "core/sandbox/box.h"

namespace proctor::sandbox {

/// The part of the file system that a box can read.
struct View {
  /// Real paths, each with whether it is shown or hidden. A parent sorts before its children, and
  /// each entry differs from the nearest one above it.
  std::map<std::string, bool> shown;
  /// The symbolic links on the way to the shown paths, with their targets.
  std::map<std::string, std::string> links;
  /// A lasting folder that can be written, too. Only a box for shells has one.
  std::string workspace;

  bool shows(const std::string& real_path) const;
  /// Whether any user can walk to all of it.
  bool open_to_all() const;
};

View plan_view(const BoxSpec& spec);

inline constexpr std::array devices = {"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"};

}  // namespace proctor::sandbox
