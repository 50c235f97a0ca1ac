#pragma once

#include <string>

#include "core/sandbox/box.h"

namespace proctor::sandbox {

/// Inside namespaces: the folder that holds `work`, `drivers` and `shared`.
constexpr const char* namespace_home = "/sandbox";

/// Below a meeting place, and below `namespace_home`.
constexpr const char* shared_folder_name = "shared";

/// Where the folders of a new box will be. Makes none of them.
Folders plan_folders(const BoxSpec& spec);

}  // namespace proctor::sandbox
