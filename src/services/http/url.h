#pragma once

#include <string>
#include <string_view>

namespace proctor::http {

/// Whether it starts with http:// or https://, in any letter case.
bool is_url(std::string_view text);

/// In lower case, without user or port.
std::string host_of(std::string_view url);

/// Adds to the path, before any query.
std::string with_path(std::string_view url, std::string_view path);

/// For messages: without user, password or query, any of which may be a secret.
std::string shown_url(std::string_view url);

}  // namespace proctor::http
