#include "services/http/server/target.h"

#include <algorithm>
#include <charconv>

#include "core/base/text.h"

namespace proctor::server {
namespace {

std::string form_decode(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '+', ' ');
  return percent_decode(spaced);
}

}  // namespace

void parse_target(std::string_view target, Request& into) {
  const std::size_t mark = target.find('?');
  into.path = target.substr(0, mark);
  if (mark == std::string_view::npos) return;
  for (const std::string_view pair : split(target.substr(mark + 1), '&')) {
    if (pair.empty()) continue;
    const std::size_t equals = pair.find('=');
    into.queries.emplace_back(
        form_decode(pair.substr(0, equals)),
        equals == std::string_view::npos ? "" : form_decode(pair.substr(equals + 1)));
  }
}

std::vector<std::string_view> path_segments(std::string_view path) {
  std::vector<std::string_view> segments = split(path, '/');
  std::erase(segments, "");
  return segments;
}

std::string percent_decode(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char* digits = text.data() + at + 1;
    unsigned char byte = 0;
    if (text[at] == '%' && at + 2 < text.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      out += static_cast<char>(byte);
      at += 2;
    } else {
      out += text[at];
    }
  }
  return out;
}

}  // namespace proctor::server
