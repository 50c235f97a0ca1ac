#pragma once

#include <optional>
#include <string>
#include <string_view>

// libcurl takes URLs apart, so the host that is checked is the one that it would connect to.
// All but `is_url` throw JudgeError where libcurl is missing.
namespace proctor::http {

struct Url {
  std::string scheme;
  std::string host;       ///< In lower case; an IPv6 address keeps its brackets.
  std::string authority;  ///< The host as it was written, with any port.
  std::string path;       ///< Starts with a slash.
  std::string query;      ///< With its question mark, or empty.
  bool has_user = false;
};

/// Whether the text starts with http:// or https://, in any letter case.
bool is_url(std::string_view text);

/// Nothing unless the text is a well-formed http:// or https:// URL.
std::optional<Url> parse_url(std::string_view text);

/// Empty for a malformed URL.
std::string host_of(std::string_view url);

/// Adds to the path, before any query.
std::string with_path(std::string_view url, std::string_view path);

/// For messages: without user, password or query, any of which may be a secret.
std::string shown_url(std::string_view url);

}  // namespace proctor::http
