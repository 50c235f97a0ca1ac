#include "core/language/native/cargo_manifest.h"

#include <algorithm>

#include "core/base/text.h"

namespace proctor::native {
namespace {

std::vector<std::string> strings_in(std::string value) {
  std::ranges::replace(value, '\'', '"');
  std::vector<std::string> strings;
  const std::vector<std::string_view> parts = split(value, '"');
  for (std::size_t at = 1; at + 1 < parts.size(); at += 2) strings.emplace_back(parts[at]);
  return strings;
}

}  // namespace

CargoManifest::CargoManifest(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::string_view table;
  std::string package;
  for (const std::string_view whole : split(text, '\n')) {
    const std::string_view line = trim(whole.substr(0, whole.find('#')));
    if (line.starts_with('[')) table = line;
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) continue;
    const std::string key = cat(table, trim(line.substr(0, equals)));
    std::vector<std::string> values = strings_in(std::string(line.substr(equals)));
    if (key == "[package]edition.workspace") edition = "2021";
    if (values.empty()) continue;
    if (key == "[package]name") package = values[0];
    if (key == "[package]edition") edition = values[0];
    if (key == "[lib]name") crate = values[0];
    if (key == "[lib]path") library_path = values[0];
    if (key == "[features]default") default_features = std::move(values);
  }
  if (crate.empty()) crate = package;
  std::ranges::replace(crate, '-', '_');
}

}  // namespace proctor::native
