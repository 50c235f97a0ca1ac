#pragma once

#include <string>

namespace proctor {

/// A cache key for what running `program` starts. Where that is a version manager's shim, the key
/// covers the variables and files by which the manager chooses a version.
std::string program_stamp(const std::string& program);

}  // namespace proctor
