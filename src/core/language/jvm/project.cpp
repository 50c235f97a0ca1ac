#include "core/language/jvm/project.h"

#include <algorithm>
#include <array>
#include <set>

#include "core/base/text.h"

namespace proctor::jvm {
namespace {

constexpr std::size_t largest_class = std::size_t{16} << 20U;

bool is_below(std::string_view path, std::string_view folder) {
  return contains(cat('/', path), cat('/', folder, '/'));
}

bool is_source(std::string_view path, std::string_view language) {
  return extension(path) == language || extension(path) == ".java";
}

/// What serves a build tool or the module system, and what a build made.
bool is_left_out(std::string_view path) {
  const std::string name = base_name(path);
  const std::string kind = extension(path);
  return name == "module-info.java" || kind == ".class" || kind == ".jar" ||
         std::ranges::any_of(std::array{"buildSrc", ".mvn", ".gradle", ".meta"},
                             [&](const char* folder) { return is_below(path, folder); });
}

bool is_build_script(std::string_view path) {
  const std::string name = base_name(path);
  return name == "pom.xml" || name == "build.gradle" || name == "build.gradle.kts";
}

/// A resource through which a solution would give orders to the runner.
bool is_runners_setting(std::string_view path) {
  return base_name(path) == "junit-platform.properties" ||
         contains(path, "META-INF/services/org.junit");
}

bool is_plausible_class(std::string_view content) {
  return content.starts_with("\xca\xfe\xba\xbe") && content.size() <= largest_class;
}

Value source(std::string name, std::string_view role, const File& file) {
  return Value::Map{{"name", std::move(name)}, {"role", role}, {"text", file.content}};
}

/// A main file is source, whatever it is called.
std::string as_source(const std::string& name, std::string_view language) {
  return is_source(name, language) ? name : cat(stem(name), language);
}

}  // namespace

Project::Project(const BuildRequest& request, std::string_view extension) {
  const Submission& submission = request.submission;
  std::set<std::string_view> trusted;
  for (const File& file : submission.support) trusted.insert(file.name);

  sources.push_back(
      source(as_source(submission.solution.name, extension), "solution", submission.solution));
  for (const File& file : submission.files) {
    if (is_build_script(file.name)) {
      notes.push_back(file.name + " is not run; libraries come from --library");
    } else if (is_runners_setting(file.name)) {
      notes.push_back(file.name + " is ignored: a runner's settings come only from the tests");
    } else if (proctor::extension(file.name) == ".class" && !is_plausible_class(file.content)) {
      refusal = file.name + " is a malformed or huge class file; a solution is only its source";
    }
    if (is_left_out(file.name) || is_runners_setting(file.name) || trusted.contains(file.name))
      continue;
    if (is_below(file.name, "src/test")) continue;
    if (!is_source(file.name, extension)) {
      solution_data.push_back(file);
    } else if (!is_test_file(file.name) || !contains(file.content, "@Test")) {
      sources.push_back(source(file.name, "solution", file));
    }
  }

  const auto add = [&](const File& file, std::string_view role, std::vector<File>& data) {
    if (is_left_out(file.name)) return;
    if (is_source(file.name, extension)) {
      sources.push_back(source(file.name, role, file));
    } else {
      data.push_back(file);
    }
  };
  for (const File& file : submission.support) add(file, "support", support_data);
  if (request.tests == nullptr) return;

  const TestProgram& tests = *request.tests;
  sources.push_back(source(as_source(tests.file.name, extension), "tests", tests.file));
  std::string text = tests.file.content;
  for (const File& file : tests.files) {
    add(file, "tests", test_data);
    if (is_source(file.name, extension)) text += file.content;
  }
  for (const File& file : tests.reference) {
    if (is_source(file.name, extension)) reference.push_back(source(file.name, "reference", file));
  }
  for (const auto* data : {&support_data, &test_data}) {
    for (const File& file : *data) {
      const std::string_view top = split(file.name, '/').at(0);
      if (contains(text, cat('"', top)) || contains(text, cat("\"./", top))) one_folder = false;
    }
  }
}

bool is_test_file(std::string_view path) {
  if (extension(path) != ".java" && extension(path) != ".kt") return false;
  if (is_below(path, "src/main")) return false;
  const std::string name = stem(path);
  return is_below(path, "src/test") || name.starts_with("Test") || name.ends_with("Test") ||
         name.ends_with("Tests") || name.ends_with("TestCase");
}

std::vector<std::string> resource_folders(const std::vector<File>& data) {
  constexpr std::string_view marker = "/resources/";
  std::vector<std::string> folders;
  for (const File& file : data) {
    const std::size_t at = cat('/', file.name).find(marker);
    const std::string folder =
        at == std::string::npos ? "." : file.name.substr(0, at + marker.size() - 2);
    if (std::ranges::count(folders, folder) == 0) folders.push_back(folder);
  }
  return folders;
}

}  // namespace proctor::jvm
