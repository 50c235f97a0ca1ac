#include "services/request/fields.h"

#include <algorithm>
#include <set>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/value/repr.h"

namespace proctor::request {
namespace {

constexpr Seconds longest_time{3600};
constexpr Bytes least_memory = 4_MiB, most_memory = 1'048'576_MiB;
constexpr std::size_t longest_name = 255, longest_path = 1024, deepest_path = 16, most_files = 1024;

}  // namespace

void refuse_field(const Value& request, std::string_view name, std::string_view wanted) {
  throw InputError(cat('\'', name, "' must be ", wanted, ", not ", repr(request[name], 60)));
}

std::optional<std::string> text_of(const Value& request, std::string_view name) {
  const Value& value = request[name];
  if (value.is_null()) return std::nullopt;
  if (!value.is_string()) refuse_field(request, name, "a string");
  return value.text();
}

std::optional<Seconds> seconds_of(const Value& request, std::string_view name) {
  const Value& value = request[name];
  if (value.is_null()) return std::nullopt;
  if (value.is_number() && value.real() > 0 && value.real() <= longest_time.count()) {
    return Seconds(value.real());
  }
  refuse_field(request, name, cat("more than 0 and at most ", to_string(longest_time)));
}

const Value::Map& object_of(const Value& request, std::string_view name) {
  static const Value::Map none;
  const Value& value = request[name];
  if (value.is_null()) return none;
  if (!value.is_map()) refuse_field(request, name, "an object");
  return value.entries();
}

std::optional<std::size_t> choice_of(const Value& request, std::string_view name,
                                     std::initializer_list<std::string_view> choices) {
  const std::optional<std::string> text = text_of(request, name);
  if (!text) return std::nullopt;
  const auto* found = std::ranges::find(choices, lower(*text));
  if (found == choices.end()) {
    refuse_field(request, name, "one of " + join({choices.begin(), choices.end()}, ", "));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

Bytes checked_memory(Bytes memory) {
  if (memory >= least_memory && memory <= most_memory) return memory;
  throw InputError(cat("the limit on memory must be from ", to_string(least_memory), " to ",
                       to_string(most_memory), ", not ", to_string(memory)));
}

std::string checked_path(std::string_view path) {
  const auto refusal = [&](std::string_view cause) {
    return InputError(cat("the file name '", printable(shorten(path, 100)), "' ", cause));
  };
  if (path.size() > longest_path) throw refusal("is too long");
  if (path.find('\0') != std::string_view::npos) throw refusal("holds a null character");
  if (path.starts_with('/')) throw refusal("leaves the working folder");
  std::vector<std::string> parts;
  for (const std::string_view part : split(path, '/')) {
    if (part == "..") throw refusal("leaves the working folder");
    if (part.size() > longest_name) throw refusal("is too long");
    if (!part.empty() && part != ".") parts.emplace_back(part);
  }
  if (parts.empty() || path.ends_with('/')) throw refusal("names a folder");
  if (parts.size() > deepest_path) throw refusal("is nested too deeply");
  return join(parts, "/");
}

void require_distinct(std::span<const std::string> paths) {
  if (paths.size() > most_files) throw InputError(cat("there are over ", most_files, " files"));
  std::set<std::string_view> seen;
  for (const std::string& path : paths) {
    if (!seen.insert(path).second) throw InputError(cat("two files are named '", path, '\''));
  }
  for (const std::string_view path : seen) {
    for (auto end = path.find('/'); end != std::string_view::npos; end = path.find('/', end + 1)) {
      if (!seen.contains(path.substr(0, end))) continue;
      throw InputError(cat('\'', path.substr(0, end), "' is both a file and a folder"));
    }
  }
}

}  // namespace proctor::request
