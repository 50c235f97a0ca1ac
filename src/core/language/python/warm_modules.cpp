#include "core/language/python/warm_modules.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "core/base/text.h"

namespace proctor {
namespace {

constexpr std::array further_modules = {"random",   "fractions", "decimal",     "statistics",
                                        "datetime", "json",      "dataclasses", "hashlib"};

/// The dotted name that a text starts with. A private one, such as `tool.__main__`, gives none.
std::string leading_name(std::string_view text) {
  text = trim(text);
  const auto end = std::ranges::find_if(text, [](unsigned char letter) {
    return std::isalnum(letter) == 0 && letter != '_' && letter != '.';
  });
  const std::string name(text.begin(), end);
  return name.starts_with('_') || name.starts_with('.') || contains(name, "._") ? "" : name;
}

}  // namespace

std::set<std::string> imports_in(std::string_view source) {
  constexpr std::string_view keyword = "import ";
  std::set<std::string> names;
  for (std::size_t at = 0; (at = source.find(keyword, at)) != std::string_view::npos;) {
    const std::size_t begin = source.rfind('\n', at) + 1;
    const std::size_t end = std::min(source.find('\n', at), source.size());
    const std::string_view before = trim(source.substr(begin, at - begin));
    const std::string_view after = source.substr(at, end - at).substr(keyword.size());
    at = end;
    const std::string origin = before.starts_with("from ") ? leading_name(before.substr(5)) : "";
    if (!before.empty() && origin.empty()) continue;
    if (!origin.empty()) names.insert(origin);
    for (const std::string_view part : split(after, ',')) {
      const std::string name = leading_name(part);
      if (name.empty() || (!origin.empty() && name != lower(name))) continue;
      names.insert(origin.empty() ? name : cat(origin, '.', name));
    }
  }
  return names;
}

std::string top_of(const std::string& module) { return module.substr(0, module.find('.')); }

bool is_light(const std::set<std::string>& imports) {
  return std::ranges::all_of(imports, [](const std::string& name) {
    return name == "sys" || name.starts_with("sys.") || name.starts_with("solution");
  });
}

std::vector<std::string> usual_modules() {
  return {"typing", "collections", "functools", "itertools", "math", "operator",
          "heapq",  "bisect",      "string",    "copy",      "re"};
}

std::vector<std::string> further_standard_modules(const std::set<std::string>& imports) {
  std::vector<std::string> modules;
  for (const char* name : further_modules) {
    if (imports.contains(name)) modules.emplace_back(name);
  }
  return modules;
}

std::vector<std::string> modules_for_tests() {
  std::vector<std::string> modules = usual_modules();
  modules.insert(modules.end(), further_modules.begin(), further_modules.end());
  modules.insert(modules.end(), {"unittest", "unittest.mock", "tempfile"});
  return modules;
}

}  // namespace proctor
