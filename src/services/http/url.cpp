#include "services/http/url.h"

#include "core/base/text.h"

namespace proctor::http {
namespace {

struct Parts {
  std::string_view scheme, address, path, query;
};

Parts parts_of(std::string_view url) {
  const auto take = [&url](std::size_t end) {
    const std::string_view part = url.substr(0, end);
    url.remove_prefix(part.size());
    return part;
  };
  Parts parts;
  parts.scheme = take(is_url(url) ? url.find("//") + 2 : 0);
  parts.address = take(url.find_first_of("/?#"));
  parts.address.remove_prefix(parts.address.rfind('@') + 1);
  parts.path = take(url.find_first_of("?#"));
  parts.query = url;
  return parts;
}

}  // namespace

bool is_url(std::string_view text) {
  const std::string start = lower(text.substr(0, 8));
  return start.starts_with("http://") || start.starts_with("https://");
}

std::string host_of(std::string_view url) {
  const std::string_view address = parts_of(url).address;
  return lower(
      address.substr(0, address.starts_with('[') ? address.find(']') + 1 : address.find(':')));
}

std::string with_path(std::string_view url, std::string_view path) {
  const std::string_view query = parts_of(url).query;
  url.remove_suffix(query.size());
  while (url.ends_with('/')) url.remove_suffix(1);
  return cat(url, path, query);
}

std::string shown_url(std::string_view url) {
  const Parts parts = parts_of(url);
  return cat(parts.scheme, parts.address, parts.path);
}

}  // namespace proctor::http
