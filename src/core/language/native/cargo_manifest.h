#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace proctor::native {

/// All that is taken from a Cargo.toml. A solution often brings its own, so nothing is read that
/// could choose the tests, run a script, or change how they are built.
struct CargoManifest {
  /// Reads `key = value` lines below `[table]` lines, and passes over what it does not know.
  explicit CargoManifest(std::string_view text);

  std::string crate;  ///< The library's name in code; empty if none is given.
  std::string library_path = "src/lib.rs";
  std::string edition = "2015";
  std::vector<std::string> default_features;
};

}  // namespace proctor::native
