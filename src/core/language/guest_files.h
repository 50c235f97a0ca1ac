#pragma once

#include <string_view>
#include <vector>

#include "core/base/files.h"

namespace proctor {

/// The files below `guest/FOLDER`, named relative to it. They are embedded at build time.
std::vector<File> guest_files(std::string_view folder);

/// Changes whenever one of those files does. For cache keys.
std::string_view guest_digest(std::string_view folder);

}  // namespace proctor
