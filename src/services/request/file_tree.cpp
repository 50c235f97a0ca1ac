#include "services/request/file_tree.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "core/base/error.h"
#include "core/base/text.h"

namespace proctor::request {
namespace {

constexpr std::size_t longest_name = 255, longest_path = 1024, deepest_path = 24;

bool is_named_like_a_test(const File& file) {
  const std::string name = lower(stem(file.name));
  return name != "conftest" && (contains(name, "test") || contains(name, "spec"));
}

std::ptrdiff_t depth(const File& file) { return std::ranges::count(file.name, '/'); }

// Lower is likelier to be a solution's main file. Scripts of build tools come last.
int main_rank(const File& file, const Language& language) {
  const std::string name = lower(stem(file.name));
  if (name == lower(stem(language.solution_file))) return 0;
  if (name == "main" || name == "__main__" || name == "index" || name == "lib") return 1;
  const bool for_tools = name == "setup" || name == "conftest" || name == "build" ||
                         name.starts_with('.') || name.ends_with(".config");
  return for_tools || is_named_like_a_test(file) ? 3 : 2;
}

}  // namespace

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

std::vector<File> tree_from(const Value::Map& entries, std::string_view field) {
  std::vector<File> files;
  std::vector<std::string> names;
  for (const auto& [path, content] : entries) {
    if (!content.is_string()) {
      throw InputError(cat('\'', field, "' must be an object of names and sources"));
    }
    names.push_back(checked_path(path.text()));
    files.push_back({names.back(), without_bom(content.text())});
  }
  require_distinct(names);
  return files;
}

const Language* language_of_tree(const std::vector<File>& files) {
  const Language* likeliest = nullptr;
  std::pair<std::ptrdiff_t, std::ptrdiff_t> most{};
  for (const Language* language : languages()) {
    // Test files outweigh the rest, such as a TypeScript project's settings in JavaScript.
    decltype(most) count{};
    for (const File& file : files) {
      if (!language->is_source(file.name)) continue;
      ++(is_named_like_a_test(file) ? count.first : count.second);
    }
    if (count > most) std::tie(likeliest, most) = std::pair(language, count);
  }
  return likeliest;
}

std::vector<File> with_main_first(std::vector<File> files, const Language& language,
                                  std::span<const std::string> trusted) {
  const auto is_trusted = [&](const File& file) {
    return std::ranges::any_of(trusted, [&](const auto& name) {
      return is_within(file.name, name) || is_within(name, file.name);
    });
  };
  const auto unfit = [&](const File& file) {
    return !language.is_source(file.name) || is_trusted(file);
  };
  const auto main = std::ranges::min_element(files, {}, [&](const File& file) {
    return std::tuple(unfit(file), main_rank(file, language), depth(file),
                      std::string_view(file.name));
  });
  if (main == files.end() || unfit(*main)) {
    // The rest may be all that the tests need, as a header is.
    std::erase_if(files, is_trusted);
    files.insert(files.begin(), {std::string(language.solution_file), ""});
    return files;
  }
  std::rotate(files.begin(), main, main + 1);
  return files;
}

TestProgram as_test_program(std::vector<File> files, const Language& language) {
  const auto main = std::ranges::min_element(files, {}, [&](const File& file) {
    return std::tuple(!language.is_source(file.name), trim(file.content).empty(),
                      !is_named_like_a_test(file), std::string_view(file.name));
  });
  const auto has_examples = [&](const File& file) {
    return !language.example_mark.empty() && contains(file.content, language.example_mark);
  };
  if (main == files.end() || (files.size() > 1 && !language.is_source(main->name) &&
                              std::ranges::none_of(files, has_examples))) {
    throw InputError(cat("the folder of tests has no ", language.name, " file"));
  }
  TestProgram program{.file = std::move(*main)};
  files.erase(main);
  program.files = std::move(files);
  return program;
}

Submission as_submission(std::vector<File> files, const Language& language,
                         std::vector<File> support) {
  File main = std::move(files.front());
  files.erase(files.begin());
  return {std::string(language.name), std::move(main), std::move(support), std::move(files)};
}

}  // namespace proctor::request
