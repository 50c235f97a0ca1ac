#include "core/language/python/warm_modules.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <functional>

#include "core/base/text.h"

namespace proctor {
namespace {

constexpr std::size_t most_counted = 1000;
constexpr std::size_t most_warmed = 100;
constexpr int longest_patience = 500;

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

std::vector<std::string> standard_modules_for(const std::set<std::string>& imports) {
  const auto is_light = [](const std::string& name) {
    return name == "sys" || name.starts_with("sys.") || name.starts_with("solution");
  };
  if (std::ranges::all_of(imports, is_light)) return {};
  std::vector<std::string> modules = {"typing", "collections", "functools", "itertools",
                                      "math",   "operator",    "heapq",     "bisect",
                                      "string", "copy",        "re"};
  const auto imported = [&](const char* name) { return imports.contains(name); };
  const bool has_tests = imported("unittest") || imported("unittest.mock");
  if (has_tests || std::ranges::any_of(std::array{"random", "fractions", "decimal", "statistics",
                                                  "datetime", "json", "dataclasses", "hashlib"},
                                       imported)) {
    modules.insert(modules.end(), {"random", "statistics", "datetime", "json", "dataclasses"});
  }
  if (has_tests) modules.insert(modules.end(), {"unittest", "unittest.mock", "tempfile"});
  return modules;
}

bool PackageDemand::note(const std::set<std::string>& packages, bool is_urgent) {
  bool misses = false;
  for (const std::string& name : packages) {
    if (uses_.size() < most_counted || uses_.contains(name)) ++uses_[name];
    misses = misses || std::ranges::count(modules_, name) == 0;
  }
  if (!misses || (++misses_ < patience_ && !is_urgent)) return false;
  misses_ = 0;
  patience_ = std::min(patience_ * 3, longest_patience);
  std::vector<std::string> wanted;
  wanted.reserve(uses_.size());
  for (const auto& [name, count] : uses_) wanted.push_back(name);
  std::ranges::stable_sort(wanted, std::greater(), [&](const auto& name) { return uses_[name]; });
  wanted.resize(std::min(wanted.size(), most_warmed));
  if (std::ranges::is_permutation(wanted, modules_)) return false;
  modules_ = std::move(wanted);
  return true;
}

bool PackageDemand::serves(const std::set<std::string>& packages) const {
  return std::ranges::any_of(modules_, [&](const auto& name) { return packages.contains(name); });
}

}  // namespace proctor
