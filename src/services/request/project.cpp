#include "services/request/project.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/base/text.h"
#include "services/request/file_tree.h"

namespace proctor::request {
namespace {

constexpr Bytes largest_file = 32_MiB, largest_tree = 128_MiB;

constexpr std::array<std::string_view, 14> tool_folders = {
    ".git",  ".hg",     ".svn",  ".tox",        ".nox",        ".gradle",      ".idea",
    ".yarn", ".vscode", ".eggs", ".hypothesis", "__pycache__", "node_modules", "CMakeFiles"};
constexpr std::array<std::string_view, 4> output_folders = {"build", "dist", "target", "out"};
constexpr std::array<std::string_view, 6> test_folders = {"test",  "tests",     "spec",
                                                          "specs", "__tests__", "testing"};

bool among(const auto& names, std::string_view name) { return std::ranges::count(names, name) > 0; }

bool is_package(const std::string& folder) { return exists(folder + "/__init__.py"); }

bool is_generated(const std::string& folder, bool at_top) {
  const std::string name = base_name(folder);
  return among(tool_folders, name) ||
         (at_top && among(output_folders, name) && !is_package(folder)) ||
         std::ranges::any_of(
             std::array{"/pyvenv.cfg", "/conda-meta", "/CACHEDIR.TAG", "/CMakeCache.txt"},
             [&](const char* mark) { return exists(folder + mark); });
}

std::string joined(const std::string& folder, const std::string& name) {
  return folder.empty() ? name : cat(folder, '/', name);
}

// Empty for the folder itself.
std::string below(const std::string& folder, const std::string& path) {
  return path.substr(std::min(path.size(), folder.size() + (folder == "/" ? 0 : 1)));
}

/// Gathers one tree from files and folders.
class TreeReader {
 public:
  enum class Links { followed, left_out };

  TreeReader(std::string_view role, Links links, std::vector<std::string> left_out)
      : role_(role), links_(links), left_out_(std::move(left_out)) {}

  void add(const std::string& path, const std::string& name) {
    if (is_folder(path)) return add_folder(path, name, true);
    keep(path, name, read_input(path, role_, largest_file));
  }

  std::vector<File> files;
  std::vector<std::string> links;  ///< Those that were left out.

 private:
  void add_folder(const std::string& folder, const std::string& name, bool at_top) {
    if (::access(folder.c_str(), R_OK | X_OK) != 0) {
      throw InputError(cat("cannot read ", role_, " '", folder, "': permission denied"));
    }
    for (const std::string& entry : list_folder(folder)) {
      const std::string path = joined(folder, entry), inner = joined(name, entry);
      struct stat status{};
      if (::lstat(path.c_str(), &status) != 0 || among(left_out_, real_path(path))) continue;
      // A package may ask `importlib.metadata` for its own version.
      if (folder.ends_with(".egg-info") && entry != "PKG-INFO") continue;
      if (is_folder(path) && is_generated(path, at_top)) continue;
      // A link among untrusted files could lead to the answers.
      if (S_ISLNK(status.st_mode) &&
          (links_ == Links::left_out || ::stat(path.c_str(), &status) != 0)) {
        links.push_back(inner);
      } else if (S_ISDIR(status.st_mode)) {
        add_folder(path, checked_path(inner), false);
      } else if (S_ISREG(status.st_mode) && entry != ".git" && !entry.starts_with("._") &&
                 extension(entry) != ".pyc") {
        std::string content = read_bytes(path, role_, largest_file);
        // Data files keep their bytes, since a test may be about a byte order mark.
        const bool is_source = language_of_tree({{entry}}) != nullptr;
        keep(path, inner, is_source ? without_bom(std::move(content)) : std::move(content));
      }
    }
  }

  void keep(const std::string& path, const std::string& name, std::string content) {
    const auto [origin, is_new] = origins_.emplace(checked_path(name), path);
    if (!is_new) {
      if (real_path(origin->second) == real_path(path)) return;
      throw InputError(
          cat("'", origin->second, "' and '", path, "' have the same name: rename one"));
    }
    size_.count += content.size();
    if (origins_.size() > most_files || size_ > largest_tree) {
      throw InputError(cat("at '", path, "', ", role_, " passed the limit of ", most_files,
                           " files and ", to_string(largest_tree), ": name a smaller folder"));
    }
    files.push_back({origin->first, std::move(content)});
  }

  std::string_view role_;
  Links links_;
  std::vector<std::string> left_out_;
  std::map<std::string, std::string> origins_;
  Bytes size_;
};

/// Decides where each named path lies below the project's root.
class Layout {
 public:
  explicit Layout(const ProjectPaths& paths) : solution_(real_path(paths.solution)) {
    if (is_folder(solution_)) root_ = solution_;
    for (const std::string& path : paths.tests) {
      const std::string place = real_path(path);
      if (is_folder(place) && is_within(solution_, place)) root_ = place;
    }
    const std::string name = base_name(root_);
    if (root_ == solution_ && (name == "src" || name == "lib" || is_package(root_))) prefix_ = name;
  }

  /// Tests that reach for "../NAME/…" expect the solution's folder under its own name.
  bool heed_imports_of(const std::vector<File>& tests) {
    const std::string name = base_name(root_), import = cat("../", name, '/');
    if (root_ != solution_ || !prefix_.empty() || is_folder(joined(root_, name))) return false;
    if (std::ranges::none_of(tests, [&](auto& file) { return contains(file.content, import); })) {
      return false;
    }
    prefix_ = name;
    return true;
  }

  std::string name_of_solution() const {
    return root_.empty() ? "" : joined_prefix(below(root_, solution_));
  }

  std::string name_of_trusted(const std::string& path) const {
    const std::string place = real_path(path);
    if (!root_.empty() && is_within(place, root_)) return joined_prefix(below(root_, place));
    if (is_folder(place)) return keeps_its_name(place) ? base_name(place) : "";
    const bool nested = !root_.empty() && keeps_its_name(parent(place));
    return joined(nested ? base_name(parent(place)) : "", base_name(path));
  }

 private:
  // Any other folder of tests mirrors the root.
  static bool keeps_its_name(const std::string& folder) {
    return among(test_folders, lower(base_name(folder))) || is_package(folder);
  }

  std::string joined_prefix(const std::string& name) const {
    return name.empty() ? prefix_ : joined(prefix_, name);
  }

  std::string solution_, root_, prefix_;
};

std::vector<std::string> real_paths(const std::vector<std::string>& paths) {
  std::vector<std::string> places;
  places.reserve(paths.size());
  for (const std::string& path : paths) places.push_back(real_path(path));
  std::erase(places, "");
  return places;
}

void check_apart(const ProjectPaths& paths, const std::vector<std::string>& secrets) {
  std::vector<std::string> shown = paths.support;
  shown.push_back(paths.solution);
  for (const std::string& path : shown) {
    if (!among(secrets, real_path(path))) continue;
    throw InputError(cat("'", path, "' holds the tests, so the solution may not have it too"));
  }
}

// Single files share one folder, where neither may replace the other.
void check_names(const ProjectPaths& paths, const Layout& layout, const std::string& solution) {
  std::map<std::string, std::string> by_name;
  std::vector<std::string> named = paths.tests;
  named.insert(named.end(), paths.support.begin(), paths.support.end());
  if (!is_folder(paths.solution)) named.push_back(paths.solution);
  for (const std::string& path : named) {
    if (is_folder(path)) continue;
    const std::string name = path == paths.solution ? solution : layout.name_of_trusted(path);
    const std::string& other = by_name.emplace(name, path).first->second;
    if (real_path(other) == real_path(path)) continue;
    throw InputError(cat("'", other, "' and '", path, "' have the same name: rename one"));
  }
}

}  // namespace

File read_source(const std::string& path, std::string_view role) {
  return {base_name(path), read_input(path, role, largest_file)};
}

Project read_project(const ProjectPaths& paths) {
  using Links = TreeReader::Links;
  std::vector<std::string> secrets = paths.secrets;
  secrets.insert(secrets.end(), paths.tests.begin(), paths.tests.end());
  secrets = real_paths(secrets);
  check_apart(paths, secrets);
  // Each tree leaves out the others, wherever they lie.
  std::vector<std::string> parts = paths.support;
  parts.insert(parts.end(), {paths.solution, paths.reference.value_or("")});
  parts = real_paths(parts);
  parts.insert(parts.end(), secrets.begin(), secrets.end());

  Layout layout(paths);
  const auto read_trusted = [&](const std::vector<std::string>& named, std::string_view role) {
    TreeReader reader(role, Links::followed, parts);
    for (const std::string& path : named) reader.add(path, layout.name_of_trusted(path));
    return std::move(reader.files);
  };
  Project project{.tests = read_trusted(paths.tests, "the tests")};
  if (layout.heed_imports_of(project.tests)) project.tests = read_trusted(paths.tests, "the tests");
  project.support = read_trusted(paths.support, "the support file");

  std::string name = layout.name_of_solution();
  if (name.empty() && !is_folder(paths.solution)) name = base_name(paths.solution);
  TreeReader solution("the solution", Links::left_out, parts);
  solution.add(paths.solution, name);
  project.solution = std::move(solution.files);
  if (project.solution.empty()) {
    throw InputError(cat("the solution '", paths.solution, "' has no files"));
  }
  if (!solution.links.empty()) {
    project.notes.push_back("links in the solution were left out: " +
                            shorten(join(solution.links, ", "), 300));
  }
  check_names(paths, layout, name);
  // A folder of tests may hold a starter file, which must not stand in for the solution.
  if (!is_folder(paths.solution)) {
    std::erase_if(project.tests, [&](const File& file) { return file.name == name; });
  }

  if (paths.reference) {
    TreeReader reference("the reference", Links::followed, secrets);
    const bool alike = is_folder(*paths.reference) == is_folder(paths.solution);
    reference.add(*paths.reference, alike                         ? name
                                    : is_folder(*paths.reference) ? ""
                                                                  : base_name(*paths.reference));
    project.reference = std::move(reference.files);
  }
  return project;
}

}  // namespace proctor::request
