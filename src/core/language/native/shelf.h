#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/files.h"

// The shelf is the part of the cache that compilers may read: precompiled headers, drivers and
// libraries. Only the judge writes there, and only what was made from trusted text.
namespace proctor::native::shelf {

/// Made if it is missing. Where the cache cannot be written, a folder that lasts for this process.
std::string folder();

bool has(std::string_view key);

/// The folder of an entry, whose files come from `make` if it is not there yet.
std::string entry(std::string_view key, const std::function<std::vector<File>()>& make);

}  // namespace proctor::native::shelf
