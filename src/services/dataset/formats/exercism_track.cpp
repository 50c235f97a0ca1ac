// A language track of Exercism, or Aider's polyglot benchmark, which holds six of them: the
// `files` of each exercise's .meta/config.json, as exercism/docs describes them in
// building/tracks/practice-exercises.md. An exercise becomes a row that holds all of its files.

#include <algorithm>
#include <array>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"

namespace proctor {
namespace {

using Names = std::vector<std::string>;

constexpr std::string_view config_file = "/.meta/config.json";
constexpr std::string_view reference_tree = ".meta/src/reference/";

// Some published configurations are malformed further down, so only `files` is parsed.
Value listed_files(const std::string& folder) {
  const std::string path = cat(folder, config_file), text = read_input(path, "the configuration");
  const std::size_t start = text.find('{', text.find("\"files\""));
  if (start == std::string::npos) throw InputError(path + " has no 'files'");
  return json::parse_input(text.substr(start, text.find('}', start) + 1 - start), path);
}

// A build's own files: proctor runs the tests without npm, Gradle or CMake.
bool is_tooling(const std::string& name) {
  constexpr std::array known = {"gradle",        "node_modules",    "target",
                                "build",         "benches",         "__pycache__",
                                "__typetests__", "test-runner.mjs", "CMakeLists.txt"};
  return name.starts_with('.') || contains(name, ".config.") || std::ranges::count(known, name) > 0;
}

void list_tree(const std::string& root, const std::string& prefix, Names& paths) {
  for (const std::string& name : list_folder(cat(root, '/', prefix))) {
    const std::string path = prefix + name, full = cat(root, '/', path);
    if (is_tooling(name) || !is_within(real_path(full), root)) continue;
    if (!is_folder(full)) {
      paths.push_back(path);
    } else if (real_path(full) == full) {
      list_tree(root, path + '/', paths);
    }
  }
}

class ExerciseFolder {
 public:
  explicit ExerciseFolder(const std::string& folder)
      : folder_(real_path(folder)), listed_(listed_files(folder)), solution_(listed("solution")) {
    if (solution_.empty()) throw InputError(cat(folder, config_file, " names no solution file"));
  }

  Value row() const {
    const Language& language = language_of_file(solution_.front());
    Value::Map starter, tests, support;
    for (const std::string& path : solution_) {
      starter.emplace_back(path, exists(cat(folder_, '/', path)) ? text(path) : "");
    }
    for (const std::string& path : given_files(language)) {
      (is_shared(path, language) ? support : tests).emplace_back(path, text(path));
    }
    Names parts;
    for (const char* name : {"introduction.md", "instructions.md", "instructions.append.md"}) {
      if (exists(cat(folder_, "/.docs/", name))) parts.push_back(text(cat(".docs/", name)));
    }
    return Value::Map{{"exercise", base_name(folder_)},
                      {"language", language.name},
                      {"description", join(parts, "\n")},
                      {"starter_files", starter},
                      {"test_files", tests},
                      {"support_files", support},
                      {"example_files", examples()}};
  }

 private:
  Names listed(std::string_view kind) const {
    try {
      return list_field(listed_, kind).texts();
    } catch (const ValueError& error) {
      throw InputError(cat(folder_, config_file, ": '", kind, "': ", error.what()));
    }
  }

  std::string text(const std::string& path) const {
    const std::string full = cat(folder_, '/', path);
    if (exists(full) && !is_within(real_path(full), folder_)) {
      throw InputError(cat('\'', full, "' lies outside its exercise"));
    }
    return read_input(full, "a file of the exercise");
  }

  // The listed tests, and then whatever they may need: configurations often leave helpers out.
  Names given_files(const Language& language) const {
    Names paths = listed("test"), all;
    std::erase_if(paths,
                  [](const std::string& path) { return path.starts_with("__typetests__/"); });
    if (paths.empty()) throw InputError(cat(folder_, config_file, " names no test file"));
    list_tree(folder_, "", all);
    for (const std::string& path : all) {
      const bool needed = contains(path, "/") || language.is_source(path) || path == "go.mod" ||
                          extension(path) == ".txt" ||
                          extension(path) == extension(solution_.back());
      if (needed && std::ranges::count(paths, path) + std::ranges::count(solution_, path) == 0) {
        paths.push_back(path);
      }
    }
    return paths;
  }

  // Whether the solution is built with this file, and so may see it.
  bool is_shared(const std::string& path, const Language& language) const {
    if (std::ranges::count(listed("test"), path) > 0) return false;
    if (language.is_test_file != nullptr && language.is_test_file(path)) return false;
    const bool is_beside = is_within(parent(path), parent(solution_.front())) &&
                           contains(path, "/") == contains(solution_.front(), "/");
    return is_beside && !contains(path, "_test.") && path != "go.mod" && extension(path) != ".txt";
  }

  // Each under the name of the solution's file that it stands for.
  Value::Map examples() const {
    Names paths = listed(has(listed_, "example") ? "example" : "exemplar"), free = solution_;
    list_tree(folder_, std::string(reference_tree), paths);
    if (exists(folder_ + "/.meta/Cargo-example.toml"))
      paths.emplace_back(".meta/Cargo-example.toml");
    Value::Map files;
    for (auto path = paths.begin(); path != paths.end(); ++path) {
      if (std::find(paths.begin(), path, *path) != path) continue;
      std::string name = base_name(*path);
      auto place = std::ranges::find(free, name, base_name);
      if (place == free.end()) place = std::ranges::find(free, extension(name), extension);
      if (path->starts_with(reference_tree)) {
        name = "src/main/" + path->substr(reference_tree.size());
      } else if (place != free.end()) {
        name = *place;
        free.erase(place);
      }
      files.emplace_back(name, text(*path));
    }
    return files;
  }

  std::string folder_;
  Value listed_;
  Names solution_;
};

void find_exercises(const std::string& track, const std::string& prefix,
                    std::vector<Format::Folder>& found) {
  for (const char* below :
       {"/exercises/practice", "/exercises/concept", "/practice", "/concept", ""}) {
    for (const std::string& slug : list_folder(track + below)) {
      const std::string folder = cat(track, below, '/', slug);
      if (!exists(cat(folder, config_file))) continue;
      found.push_back({prefix + slug, [folder] { return ExerciseFolder(folder).row(); }});
    }
  }
}

std::vector<Format::Folder> find_folders(const std::string& path) {
  if (exists(cat(path, config_file))) {
    return {{base_name(real_path(path)), [path] { return ExerciseFolder(path).row(); }}};
  }
  std::vector<Format::Folder> found;
  find_exercises(path, "", found);
  if (!found.empty()) return found;
  for (const std::string& track : list_folder(path)) {
    find_exercises(cat(path, '/', track), track + '/', found);
  }
  return found;
}

void read(const Value& row, Problem& problem) {
  problem.statement = statement_of(row);
  problem.starter_files = files_field(row, "starter_files");
  problem.support = files_field(row, "support_files");
  const std::vector<File> tests = files_field(row, "test_files");
  if (tests.empty()) throw InputError("it has no tests");
  problem.tests = TestProgram{
      .file = tests.front(), .files = {tests.begin() + 1, tests.end()}, .runs_switched_off = true};
}

}  // namespace

const Format exercism_track_format{
    .name = "exercism-track",
    .aliases = {"aider", "polyglot", "aider-polyglot"},
    .fields = {"exercise", "language", "starter_files", "test_files", "example_files"},
    .recognises =
        [](const Value& row) { return has(row, "starter_files") && has(row, "test_files"); },
    .language = language_of_row,
    .reference =
        [](const Value& row) { return Candidate{.files = files_field(row, "example_files")}; },
    .read = read,
    .find_folders = find_folders,
};

}  // namespace proctor
