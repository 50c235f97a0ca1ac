#pragma once

#include <span>

namespace proctor::store {

/// The scripts that lead from each version of the schema to the next. A file's version (SQLite's
/// `user_version`) is the number of them that it has been through.
std::span<const char* const> migrations();

}  // namespace proctor::store
