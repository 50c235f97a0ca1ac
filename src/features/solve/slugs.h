#pragma once

#include <string>
#include <string_view>
#include <vector>

// The names of exercises, and where a server lists them.
namespace proctor::solve {

bool is_slug(std::string_view text);

/// The likeliest to have been meant, of at least one name.
std::string nearest(std::string_view slug, const std::vector<std::string>& names);

/// For the address of a repository's page on GitHub, that of its raw files; any other unchanged.
std::string raw_files_url(const std::string& url);

/// Where the entries of a folder of raw files are listed.
std::string listing_url(const std::string& folder_url);

/// From a web server's index page, or from JSON with a `name` for each entry.
std::vector<std::string> slugs_in_listing(std::string_view listing);

}  // namespace proctor::solve
