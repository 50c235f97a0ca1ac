#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/language/language.h"

// The jars that programs may use: the user's, and the usual ones that `./dev` installs.
namespace proctor::jvm {

/// The class path. `given` are the paths of `--library`: jars, or folders that hold some.
std::vector<std::string> find_libraries(const std::vector<std::string>& given);

/// For `doctor`.
std::vector<Toolchain::Extra> describe_libraries(const std::vector<std::string>& jars);

bool has_junit(const std::vector<std::string>& jars);

/// Whether the jars have all that the rehearsal of a suite uses.
bool can_rehearse(const std::vector<std::string>& jars);

/// The packages of well-known libraries. Tests that import one cannot mean a solution's.
std::vector<std::string> known_packages();

/// For tests that need one of those.
MissingToolchain missing_library(std::string_view package);

}  // namespace proctor::jvm
