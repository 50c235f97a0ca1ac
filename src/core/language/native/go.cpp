#include "core/language/native/go.h"

#include <algorithm>
#include <cstdlib>

#include "core/base/text.h"
#include "core/language/native/native.h"
#include "core/language/probe.h"

namespace proctor {
namespace native {
namespace {

constexpr const char* install_command = "sudo apt-get install golang-go";
constexpr long oldest_minor = 18;

std::string setting_of(std::string_view go_mod, std::string_view name) {
  for (const std::string_view line : split(go_mod, '\n')) {
    const std::string_view text = trim(line.substr(0, line.find("//")));
    if (text.starts_with(cat(name, ' '))) return std::string(trim(text.substr(name.size())));
  }
  return "";
}

}  // namespace

Go::Go(const ToolchainOptions& options) {
  const std::optional<std::string> found = find_on_path("go");
  if (!found) throw MissingToolchain("go was not found on PATH", install_command);
  const std::string root = probe({*found, "env", "GOROOT"}, [](std::string_view output) {
    const std::string folder(split(output, '\n').at(0));
    return exists(folder + "/bin/go") ? real_path(folder) : "";
  });
  const std::string release(split(try_read_file(root + "/VERSION").value_or(""), '\n').at(0));
  const long minor = release.starts_with("go1.") ? std::strtol(&release[4], nullptr, 10) : 0;
  if (minor < oldest_minor) {
    throw MissingToolchain(*found + " is not a working Go 1.18 or later", install_command);
  }
  version = "Go " + release.substr(2);
  path = root + "/bin/go";
  language_version_ = cat("1.", minor);
  visible = {root};
  crash_marks = {"panic: ", "fatal error: "};
  out_of_memory_text = "runtime: out of memory";
  environment_ = {"GOROOT=" + root, "GOTOOLCHAIN=local",
                  "GOPROXY=off",    "GOWORK=off",
                  "CGO_ENABLED=0",  "GOMAXPROCS=2",
                  "GOGC=400",       "GOFLAGS=-buildvcs=false -gcflags=all=-dwarf=false"};
  for (const std::string& library : options.libraries) {
    if (!is_folder(library + "/cache/download")) continue;
    has_modules_ = true;
    visible.push_back(library);
    environment_.push_back("GOMODCACHE=" + library);
  }
}

ShellTools Go::shell_tools(Bytes /*memory*/) const {
  return {.tools = {{"go", {path}}, {"gofmt", {parent(path) + "/gofmt"}}}, .visible = visible};
}

// Left alone, Go sizes its threads and its garbage by the machine, not by the limit.
Words Go::run_environment(Bytes memory) const {
  return {"GOMAXPROCS=4", cat("GOMEMLIMIT=", memory.count / 8 * 7)};
}

std::string Go::settle_module(Project& project) const {
  std::string module = "solution";
  std::string language = language_version_;
  const File* trusted = project.trusted_file("go.mod");
  const auto own = std::ranges::find(project.solution, "go.mod", &File::name);
  if (trusted != nullptr || own != project.solution.end()) {
    const std::string& text = trusted != nullptr ? trusted->content : own->content;
    if (std::string given = setting_of(text, "module"); !given.empty()) module = std::move(given);
    if (std::string given = setting_of(text, "go"); !given.empty()) language = std::move(given);
  }
  std::erase(module, '"');
  if (project.program != nullptr) {
    // A `replace`, or a vendored copy, could swap a library that the tests use.
    project.ignore([](const File& file) { return file.name.starts_with("vendor/"); },
                   "libraries come from --tests and --library");
  }
  const auto kept = std::ranges::find(project.solution, "go.mod", &File::name);
  if (kept != project.solution.end() && project.program != nullptr &&
      contains(kept->content, "replace")) {
    project.notes.emplace_back(
        "took only the module's name and version from the solution's go.mod");
    project.solution.erase(kept);
  } else if (kept != project.solution.end() || trusted != nullptr) {
    return module;
  }
  project.support.push_back({"go.mod", cat("module ", module, "\n\ngo ", language, '\n')});
  return module;
}

Products Go::build(Workshop& workshop, const Words& verb, const std::string& folder,
                   std::vector<File> files) const {
  const std::string cache = workshop.shelved({{"/bin/sh", "warm.sh", path, Workshop::out},
                                              {{"warm.sh", driver_text("go/warm.sh")}},
                                              environment_});
  Step step{{"/bin/sh", ".proctor-build.sh", cache, path}, std::move(files), environment_};
  step.files.push_back({step.command[1], driver_text("go/build.sh")});
  append(step.command, verb);
  append(step.command, {"-ldflags=-s -w", "-o", cat(Workshop::out, "/program"), "./" + folder});
  return workshop.run(std::move(step));
}

Compiled Go::program(Workshop& workshop, Project& project) const {
  // Go passes over a file whose name has another ending, such as "_test.go" or "_windows.go".
  std::string& name = project.solution[0].name;
  if (contains(base_name(name), "_") || !name.ends_with(".go")) {
    std::string plain = stem(name);
    std::erase(plain, '_');
    name = cat(folder_of(name), plain, ".go");
  }
  const std::string folder = folder_of(name);
  settle_module(project);
  return as_executable(build(workshop, {"build"}, folder, project.files()));
}

}  // namespace native

namespace {

std::unique_ptr<Toolchain> find_toolchain(const ToolchainOptions& options) {
  return std::make_unique<native::Go>(options);
}

// As the judge builds it: with an empty cache, Go would first compile its standard library.
std::vector<Recipe> recipes(Bytes /*memory*/) { return {{.language = "go", .source = "main.go"}}; }

bool is_test_file(std::string_view path) { return path.ends_with("_test.go"); }

}  // namespace

const Language& go() {
  static const Language language{.name = "go",
                                 .extensions = {".go"},
                                 .solution_file = "solution.go",
                                 .find_toolchain = find_toolchain,
                                 .aliases = {"golang"},
                                 .title = "Go",
                                 .kinds = {TestKind::program, TestKind::io},
                                 .starter = {.program = "package main\n\nfunc main() {\n}\n"},
                                 .recipes = recipes,
                                 .is_test_file = is_test_file};
  return language;
}

}  // namespace proctor
