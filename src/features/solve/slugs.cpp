#include "features/solve/slugs.h"

#include <algorithm>
#include <numeric>

#include "core/base/text.h"
#include "services/http/url.h"

namespace proctor::solve {
namespace {

constexpr std::size_t longest_slug = 100;

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == to[at - 1] ? 0 : 1);
      diagonal = row[at];
      row[at] = std::min({replaced, row[at] + 1, row[at - 1] + 1});
    }
  }
  return row.back();
}

/// The segments of the path, if the URL has that host.
std::vector<std::string> path_on(std::string_view host, const std::string& url) {
  if (http::host_of(url) != host) return {};
  const std::vector<std::string_view> parts = split(url, '/');
  return {parts.begin() + 3, parts.end()};
}

}  // namespace

bool is_slug(std::string_view text) {
  const auto is_word = [](std::string_view word) {
    return !word.empty() &&
           word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789") == std::string_view::npos;
  };
  return text.size() <= longest_slug && std::ranges::all_of(split(text, '-'), is_word);
}

std::string nearest(std::string_view slug, const std::vector<std::string>& names) {
  // "roman" is nearer to "roman-numerals" than to "bob", but "lep" is a slip for "leap".
  return *std::ranges::min_element(names, {}, [slug](const std::string& name) {
    const std::size_t edits = edit_distance(slug, name);
    const bool related = contains(name, slug) || contains(slug, name);
    return std::pair(related ? std::min<std::size_t>(edits, 2) : edits, edits);
  });
}

std::string raw_files_url(const std::string& url) {
  std::vector<std::string> path = path_on("github.com", url);
  if (path.size() < 2) return url;
  if (path[1].ends_with(".git")) path[1].resize(path[1].size() - 4);
  if (path.size() > 2 && path[2] == "tree") path.erase(path.begin() + 2);
  if (path.size() == 2) path.emplace_back("HEAD");
  return "https://raw.githubusercontent.com/" + join(path, "/");
}

std::string listing_url(const std::string& folder_url) {
  const std::vector<std::string> path = path_on("raw.githubusercontent.com", folder_url);
  if (path.size() < 3) return http::with_path(folder_url, "/");
  return cat("https://api.github.com/repos/", path[0], '/', path[1], "/contents/",
             join({path.begin() + 3, path.end()}, "/"), "?ref=", path[2]);
}

std::vector<std::string> slugs_in_listing(std::string_view listing) {
  const std::vector<std::string_view> parts = split(listing, '"');
  std::vector<std::string> slugs;
  for (std::size_t at = 1; at < parts.size(); ++at) {
    std::string_view name = parts[at];
    const bool is_link = parts[at - 1].ends_with("href=") && name.ends_with('/');
    const bool is_entry = at > 1 && parts[at - 2] == "name" && trim(parts[at - 1]) == ":";
    if (is_link) name.remove_suffix(1);
    if ((is_link || is_entry) && is_slug(name)) slugs.emplace_back(name);
  }
  return slugs;
}

}  // namespace proctor::solve
