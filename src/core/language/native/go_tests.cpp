// Test programs in Go. `go test -c` builds each package that has tests, with one more file of ours,
// whose TestMain hands the tests to guest/native/go/driver.go.

#include <algorithm>
#include <array>
#include <map>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/language/native/go.h"
#include "core/language/native/tokens.h"

namespace proctor::native {
namespace {

// What tests without imports of their own may use, by the last part of the path.
constexpr std::array<std::string_view, 14> usual_packages = {
    "bytes",   "encoding/json", "errors", "fmt",     "math",    "math/rand", "os",
    "reflect", "slices",        "sort",   "strconv", "strings", "testing",   "time"};

// A package that declared one of these would change the meaning of its tests.
constexpr std::array<std::string_view, 13> guarded_names = {
    "true", "false", "nil",  "len", "panic", "recover", "string",
    "bool", "byte",  "rune", "int", "int64", "float64"};

bool is_source(const File& file) { return file.name.ends_with(".go"); }
bool is_test(const File& file) { return file.name.ends_with("_test.go"); }

std::string package_of(const File& file) {
  const Tokens tokens(file.content, Syntax::go);
  return tokens.match(0, {"package", ""}) ? std::string(tokens[1].text) : "";
}

bool declares_tests(const File& file) {
  const Tokens tokens(file.content, Syntax::go);
  return std::ranges::any_of(tokens.find({"func", "", "("}), [&](std::size_t at) {
    const std::string_view name = tokens[at + 1].text;
    return name.starts_with("Test") || name.starts_with("Example") || name.starts_with("Fuzz");
  });
}

std::vector<std::string_view> imports_of(const Tokens& tokens) {
  std::vector<std::string_view> paths;
  for (std::size_t at : tokens.find({"import"})) {
    const bool grouped = tokens[at + 1].text == "(";
    for (++at; at < tokens.size() && tokens[at].text != ")"; ++at) {
      if (tokens[at].kind != Token::Kind::literal) continue;
      paths.push_back(unquoted(tokens[at]));
      if (!grouped) break;
    }
  }
  return paths;
}

/// Makes two files of a solution and the tests that were written to follow it in one.
void separate(File& solution, File& tests) {
  const Tokens own(solution.content, Syntax::go);
  const Tokens theirs(tests.content, Syntax::go);
  const std::vector<std::string_view> imported = imports_of(own);
  const std::vector<std::string_view> imported_by_tests = imports_of(theirs);
  std::string opening = "package solution; ";
  std::vector<Edit> edits;
  if (own.match(0, {"package", ""})) edits.push_back({own.span(0, 1), "package solution"});
  for (const std::string_view path : usual_packages) {
    const std::string name = base_name(path);
    const bool is_variable = theirs.has({name, ":", "="}) || theirs.has({"var", name});
    if (!theirs.has({name, ".", ""}) || is_variable) continue;
    if (std::ranges::count(imported_by_tests, path) == 0) opening += cat("import \"", path, "\"; ");
    // An import that only the tests use would be an error in the solution's file.
    const std::vector<std::size_t> places = own.find({cat('"', path, '"')});
    if (places.empty() || std::ranges::count(imported, path) == 0 || own.has({name, ".", ""}))
      continue;
    const std::size_t at = places[0];
    const bool has_alias =
        !own[at].starts_line && own[at - 1].text != "import" && own[at - 1].text != "(";
    if (!has_alias) edits.push_back({own[at].text, cat("_ ", own[at].text)});
  }
  const bool has_clause = own.match(0, {"package", ""});
  solution.content = (has_clause ? "" : "package solution; ") + edited(solution.content, edits);
  tests.content.insert(0, opening);
}

class Package {
 public:
  Package(Project& project, std::string folder, std::string tag)
      : project_(project), folder_(std::move(folder)), tag_(std::move(tag)) {}

  /// Our files for the package. The driver's folder is named by the tag, below `module`.
  std::vector<File> hooks(const std::string& module) {
    std::string outer;  // The package of the tests' own TestMain, which may be the external one.
    std::string inner;
    for (File& file : project_.tests) {
      if (folder_of(file.name) != folder_ || !is_test(file)) continue;
      inner = package_of(file);
      if (take_test_main(file)) outer = inner;
    }
    if (inner.ends_with("_test")) inner.resize(inner.size() - 5);
    const std::string import = cat("import ", tag_, " \"", module, '/', tag_, "\"\n");
    std::string text =
        cat("package ", inner, '\n', import, "import ", tag_, "_testing \"testing\"\n");
    for (const std::string_view name : guarded_names) text += cat("import ", name, " \"fmt\"\n");
    for (const std::string_view name : guarded_names) text += cat("var _ = ", name, ".Sprint\n");
    const std::string run = cat("var ", tag_, "_run = ", tag_, ".Run\n");
    text += cat(run, "var _ ", tag_, "_testing.M\n");
    if (outer.empty())
      text += cat("func TestMain(m *", tag_, "_testing.M) { ", tag_, "_run(m) }\n");
    std::vector<File> files = {{folder_ + "proctor_driver_test.go", text}};
    if (outer.ends_with("_test")) {
      files.push_back(
          {folder_ + "proctor_outer_test.go", cat("package ", outer, '\n', import, run)});
    }
    return files;
  }

 private:
  // The tests' own TestMain stays, and its `m.Run()` becomes the driver's.
  bool take_test_main(File& file) const {
    const Tokens tokens(file.content, Syntax::go);
    const std::vector<std::size_t> found =
        tokens.find({"func", "TestMain", "(", "", "*", "", ".", "M"});
    if (found.empty()) return false;
    const std::string_view parameter = tokens[found[0] + 3].text;
    std::vector<Edit> edits;
    for (const std::size_t at : tokens.find({parameter, ".", "Run", "(", ")"})) {
      edits.push_back({tokens.span(at, at + 4), cat(tag_, "_run(", parameter, ')')});
    }
    if (edits.empty())
      throw InputError(cat("the TestMain of ", file.name, " does not call m.Run()"));
    file.content = edited(file.content, edits);
    return true;
  }

  Project& project_;
  std::string folder_, tag_;
};

/// Gives the tests' main file the name and the place that `go test` expects.
void settle_names(Project& project) {
  File& solution = project.solution[0];
  File& tests = project.tests[0];
  if (is_test(solution) || !is_source(solution)) {
    solution.name = cat(folder_of(solution.name), "solution.go");
  }
  const bool lone = project.tests.size() == 1;
  if (lone && package_of(tests).empty()) {
    separate(solution, tests);
    tests.name = folder_of(solution.name) + base_name(tests.name);
  }
  if (!is_test(tests) && (lone || declares_tests(tests))) {
    tests.name = cat(folder_of(tests.name), stem(tests.name), "_test.go");
  }
}

/// Replies often bring a test of their own, under the very name of one of the tests.
void blank_clashing_tests(Project& project) {
  File& solution = project.solution[0];
  const Tokens own(solution.content, Syntax::go);
  const Tokens theirs(project.tests[0].content, Syntax::go);
  std::vector<Edit> edits;
  for (const std::size_t at : theirs.find({"func", "", "("})) {
    const std::string_view name = theirs[at + 1].text;
    if (!name.starts_with("Test")) continue;
    for (const std::size_t clash : own.find({"func", name, "("}))
      edits.push_back({own[clash + 1].text, "_"});
  }
  solution.content = edited(solution.content, edits);
}

/// Throws where the tests import another module and nothing supplies it: no solution could pass.
void require_no_other_module(const Project& project, const std::string& module) {
  for (const File& file : project.tests) {
    if (!is_test(file)) continue;
    const Tokens tokens(file.content, Syntax::go);
    for (const std::string_view path : imports_of(tokens)) {
      if (contains(split(path, '/').at(0), ".") && !is_within(path, module)) {
        throw MissingToolchain(cat("the tests need the Go package ", path),
                               "go mod download, then pass --library \"$(go env GOMODCACHE)\"");
      }
    }
  }
}

}  // namespace

Compiled Go::tests(Workshop& workshop, Project& project) const {
  project.ignore(is_test, "tests come from --tests");
  const std::string tag = "proctor" + random_token().substr(0, 16);
  settle_names(project);
  blank_clashing_tests(project);
  const bool names_its_module = project.trusted_file("go.mod") != nullptr;
  const std::string module = settle_module(project);
  if (names_its_module && !has_modules_ && project.trusted_file("vendor/modules.txt") == nullptr) {
    require_no_other_module(project, module);
  }

  std::map<std::string, bool> has_tests;  // By folder.
  for (const File& file : project.tests) {
    if (is_test(file) && !contains('/' + file.name, "/testdata/")) {
      has_tests[folder_of(file.name)] |= declares_tests(file);
    }
  }
  if (std::ranges::any_of(has_tests, [](const auto& entry) { return entry.second; })) {
    std::erase_if(has_tests, [](const auto& entry) { return !entry.second; });
  } else if (project.program->runs_switched_off && !has_tests.empty()) {
    project.notes.emplace_back("the exercise has no test, so the solution only has to compile");
  } else {
    throw InputError("the tests have no function such as `func TestName(t *testing.T)`");
  }

  std::vector<Executable> executables;
  for (const auto& [folder, any] : has_tests) {
    const std::vector<File> hooks = Package(project, folder, tag).hooks(module);
    std::vector<File> files = project.files();
    files.insert(files.end(), hooks.begin(), hooks.end());
    files.push_back({tag + "/driver.go", driver_text("go/driver.go")});
    Products products = build(workshop, {"test", "-c", "-vet=off"}, folder, std::move(files));
    Compiled one = as_executable(
        std::move(products),
        {"PROCTOR_FOLDER=./" + folder, "PROCTOR_PREFIX=" + (has_tests.size() > 1 ? folder : "")});
    if (std::holds_alternative<CompileError>(one)) return one;
    executables.push_back(std::move(std::get<0>(one).at(0)));
  }
  return executables;
}

}  // namespace proctor::native
