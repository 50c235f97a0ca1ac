#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "services/http/server/router.h"

namespace proctor::server {

/// Fills in the path and the query from the middle of a request line.
void parse_target(std::string_view target, Request& into);

/// Still encoded, and without empty ones.
std::vector<std::string_view> path_segments(std::string_view path);

/// A "%" without two hexadecimal digits stands for itself.
std::string percent_decode(std::string_view text);

}  // namespace proctor::server
