#include "core/language/node/names.h"

#include <algorithm>
#include <filesystem>

#include "core/base/files.h"
#include "core/base/text.h"

namespace proctor::node {
namespace {

bool is_in_folder(std::string_view path, std::string_view folders) {
  std::vector<std::string_view> parts = split(path, '/');
  parts.pop_back();
  return std::ranges::any_of(parts, [&](auto part) { return is_listed(folders, part); });
}

std::string without_extension(std::string_view path) {
  return std::string(path.substr(0, path.size() - extension(path).size()));
}

bool follows_import(std::string_view before) {
  before = trim_end(before);
  if (before.ends_with('(')) before = trim_end(before.substr(0, before.size() - 1));
  return before.ends_with("from") || before.ends_with("import") || before.ends_with("require");
}

}  // namespace

bool is_listed(std::string_view list, std::string_view word) {
  return std::ranges::count(split(list, ' '), word) > 0;
}

bool is_typescript(std::string_view path) { return is_listed(".ts .mts .cts", extension(path)); }

bool is_declarations(std::string_view path) {
  return is_typescript(path) && stem(path).ends_with(".d");
}

bool is_code(std::string_view path) {
  return is_typescript(path) || is_listed(".js .mjs .cjs", extension(path));
}

bool is_test_file(std::string_view path) {
  if (!is_code(path) || is_declarations(path)) return false;
  const std::string name = lower(stem(path));
  const std::size_t last_word = name.find_last_of(".-_") + 1;
  return is_listed("test tests spec", name.substr(last_word)) || name.starts_with("test-") ||
         name.starts_with("test_") || is_in_folder(path, "__tests__ test tests");
}

bool is_setting(std::string_view path) {
  const std::string name = base_name(path);
  const auto starts = [&](std::string_view start) { return name.starts_with(start); };
  return std::ranges::any_of(
             split("jest.config. jest.setup. babel.config. .babelrc .browserslistrc tsconfig.",
                   ' '),
             starts) ||
         is_in_folder(path, "__mocks__ __snapshots__ node_modules");
}

std::string script_name(std::string_view path) {
  if (!is_typescript(path)) return std::string(path);
  return cat(path.substr(0, path.size() - 2), "js");
}

std::string module_key(std::string_view path) {
  const std::string key = is_code(path) ? without_extension(path) : std::string(path);
  if (key == "index") return ".";
  return key.ends_with("/index") ? parent(key) : key;
}

std::vector<std::string> relative_imports(std::string_view path, std::string_view text) {
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  std::vector<std::string> found;
  for (std::size_t at = 0; (at = text.find_first_of("\"'`", at)) != text.npos; ++at) {
    if (!text.substr(at + 1).starts_with('.') || !follows_import(text.substr(0, at))) continue;
    const std::size_t end = text.find_first_of("\"'`\n", at + 1);
    if (end == text.npos) break;
    std::string target = (folder / text.substr(at + 1, end - at - 1)).lexically_normal();
    if (target.ends_with('/')) target.pop_back();
    found.push_back(std::move(target));
  }
  return found;
}

std::string_view package_of(std::string_view specifier) {
  const std::size_t start = specifier.starts_with('@') ? specifier.find('/') + 1 : 0;
  return specifier.substr(0, specifier.find('/', start));
}

}  // namespace proctor::node
