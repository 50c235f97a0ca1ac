#include "services/dataset/source.h"

#include <set>

#include "core/base/text.h"
#include "services/dataset/fence.h"

namespace proctor {

std::string with_start(std::string_view start, std::string_view code) {
  if (start.empty() || !contains(code, "from __future__")) return cat(start, code);
  std::string futures, rest;
  bool in_brackets = false;
  for (const std::string_view line : split(code, '\n')) {
    const bool is_future = in_brackets || line.starts_with("from __future__");
    (is_future ? futures : rest) += cat(line, '\n');
    in_brackets = is_future && (in_brackets || contains(line, "(")) && !contains(line, ")");
  }
  return cat(futures, start, rest);
}

std::string needed_imports(const Imports& imports, std::string_view code) {
  std::set<std::string> statements;
  for (std::size_t start = 0, end = 0; !imports.empty() && start < code.size(); start = ++end) {
    while (end < code.size() && is_name_character(code[end])) ++end;
    if (end == start || (start > 0 && code[start - 1] == '.')) continue;
    const auto known = imports.find(code.substr(start, end - start));
    if (known != imports.end()) statements.insert(known->second);
  }
  return statements.empty() ? "" : join({statements.begin(), statements.end()}, "; ") + '\n';
}

}  // namespace proctor
