#include "core/language/python/definitions.h"

#include <algorithm>

#include "core/base/text.h"

namespace proctor {

std::vector<std::string_view> defined_at_top(std::string_view code) {
  std::vector<std::string_view> names;
  for (std::string_view line : split(code, '\n')) {
    if (line.starts_with("async ")) line.remove_prefix(line.find(' ') + 1);
    if (!line.starts_with("def ") && !line.starts_with("class ")) continue;
    const std::string_view rest = trim(line.substr(line.find(' ')));
    const std::size_t end = rest.find_first_of("(:[ \t");
    if (end != std::string_view::npos) names.push_back(rest.substr(0, end));
  }
  return names;
}

bool defines_at_top(std::string_view code, std::string_view name) {
  return std::ranges::count(defined_at_top(code), name) > 0;
}

}  // namespace proctor
