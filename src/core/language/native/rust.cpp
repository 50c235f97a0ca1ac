#include "core/language/native/rust.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "core/base/text.h"
#include "core/language/native/gcc.h"
#include "core/language/native/native.h"
#include "core/language/probe.h"

namespace proctor {
namespace native {
namespace {

constexpr const char* install_command = "sudo apt-get install rustc cargo";
constexpr const char* oldest = "1.63";

std::string first_line(std::string_view output) { return std::string(split(output, '\n').at(0)); }

std::set<std::string> missing_crates(std::string_view error) {
  std::set<std::string> names;
  for (const std::string_view mark :
       {"unlinked crate `", "undeclared crate or module `", "find crate for `", "missing crate `",
        "unresolved import `"}) {
    for (auto at = error.find(mark); at != std::string_view::npos; at = error.find(mark, at + 1)) {
      const std::string_view rest = error.substr(at + mark.size());
      const std::string_view name = rest.substr(0, rest.find('`'));
      if (!contains(name, "::")) names.emplace(name);
    }
  }
  return names;
}

}  // namespace

Rust::Rust(const ToolchainOptions& options) {
  const std::optional<std::string> found = find_on_path("rustc");
  if (!found) throw MissingToolchain("rustc was not found on PATH", install_command);
  // What is on PATH is often rustup's proxy, which these two steer.
  const std::string choice =
      environment("RUSTUP_TOOLCHAIN") + file_stamp(environment("HOME") + "/.rustup/settings.toml");
  const std::string root =
      probe({"/usr/bin/env", "STAMP=" + choice, *found, "--print", "sysroot"},
            [](std::string_view output) {
              return exists(first_line(output) + "/bin/rustc") ? first_line(output) : "";
            });
  path = root + "/bin/rustc";
  const std::string number = root.empty() ? "" : probe({path, "-V"}, [](std::string_view output) {
    return output.starts_with("rustc ") ? std::string(split(output, ' ').at(1)) : "";
  });
  if (::strverscmp(number.c_str(), oldest) < 0) {
    throw MissingToolchain(cat(*found, " is not a working Rust ", oldest, " or later"),
                           install_command);
  }
  version = "Rust " + number;
  const Gcc linker(Gcc::Dialect::c, {});
  linker_ = linker.path;
  visible = linker.visible;
  append(visible, {root + "/bin", root + "/lib"});
  out_of_memory_text = "memory allocation of";
  crash_marks = {"panicked at", "has overflowed its stack"};

  for (const std::string& library : options.libraries) {
    for (const std::string& name : list_folder(library)) {
      const std::size_t hash = name.rfind('-');
      if (!name.starts_with("lib") || hash == std::string::npos) continue;
      if (!name.ends_with(".rlib") && !name.ends_with(".so")) continue;
      crates_[name.substr(3, hash - 3)] = cat(library, '/', name);
      if (std::ranges::count(library_folders_, library) == 0) library_folders_.push_back(library);
    }
  }
  append(visible, library_folders_);
}

ShellTools Rust::shell_tools(Bytes /*memory*/) const {
  ShellTools shell{.visible = visible};
  for (const char* name : {"rustc", "cargo", "rustdoc"}) {
    const std::string program = cat(parent(path), '/', name);
    if (exists(program)) shell.tools.push_back({name, {program}});
  }
  return shell;
}

// Sources too, as tests may run Cargo on them to see that something does not compile.
bool Rust::is_data(const File& file) const {
  return !file.name.ends_with(".rs") || parent(file.name) != "tests";
}

Words Rust::run_environment(Bytes /*memory*/) const {
  return {cat("PATH=", parent(path), ":/usr/local/bin:/usr/bin:/bin")};
}

CargoManifest Rust::manifest_of(const Project& project) {
  for (const std::vector<File>* files : {&project.tests, &project.support, &project.solution}) {
    const auto found = std::ranges::find(*files, "Cargo.toml", &File::name);
    if (found != files->end()) return CargoManifest(found->content);
  }
  return CargoManifest("[package]\nedition = '2021'");
}

Words Rust::command(const CargoManifest& manifest, const std::string& crate,
                    const std::string& root) const {
  Words words = {path,         as_argument(root),     "--crate-name=" + crate,
                 "-Awarnings", "-Clinker=" + linker_, "--edition=" + manifest.edition};
  for (const std::string& feature : manifest.default_features) {
    words.push_back(cat("--cfg=feature=\"", feature, '"'));
  }
  for (const std::string& folder : library_folders_) words.push_back("-Ldependency=" + folder);
  for (const auto& [name, file] : crates_) {
    if (name != manifest.crate) words.push_back(cat("--extern=", name, '=', file));
  }
  return words;
}

std::optional<CompileError> Rust::add_library(Workshop& workshop, const CargoManifest& manifest,
                                              const Words& options, Step& step) const {
  const std::string file = cat("lib", manifest.crate, ".rlib");
  Step library{command(manifest, manifest.crate, manifest.library_path), step.files};
  append(library.command, options);
  append(library.command, {"--crate-type=rlib", "-o", cat(Workshop::out, '/', file)});
  Products products = run_rustc(workshop, std::move(library));
  if (products.error) return CompileError{std::move(*products.error)};
  if (products.files.size() != 1) return CompileError{"rustc made no library of the solution"};
  step.files.push_back({".proctor-library/" + file, std::move(products.files[0].content)});
  step.command.push_back(cat("--extern=", manifest.crate, '=', step.files.back().name));
  return std::nullopt;
}

Products run_rustc(Workshop& workshop, Step step) {
  Products products = workshop.run(std::move(step));
  if (!products.error) return products;
  std::string opening;
  for (const std::string& name : missing_crates(*products.error)) {
    opening += cat("there is no crate `", name, "` here; to add one: ", how_to_add_crates, '\n');
  }
  products.error->insert(0, opening);
  return products;
}

Compiled Rust::program(Workshop& workshop, Project& project) const {
  const auto has = [&](const std::string& name) {
    return std::ranges::count(project.solution, name, &File::name) > 0;
  };
  CargoManifest manifest = manifest_of(project);
  const std::string root = has("src/main.rs") ? "src/main.rs" : project.solution[0].name;
  const auto build = [&]() -> Compiled {
    Step step{command(manifest, "program", root), project.files()};
    if (!manifest.crate.empty() && root != manifest.library_path && has(manifest.library_path)) {
      if (auto error = add_library(workshop, manifest, {"-O"}, step)) return *error;
    }
    append(step.command, {"-O", "-Cstrip=symbols", "-o", cat(Workshop::out, "/program")});
    return as_executable(run_rustc(workshop, std::move(step)));
  };
  Compiled compiled = build();
  const auto* error = std::get_if<CompileError>(&compiled);
  if (error == nullptr || has("Cargo.toml") || !contains(error->message, "Rust 2024"))
    return compiled;
  manifest.edition = "2024";
  return build();
}

}  // namespace native

namespace {

std::unique_ptr<Toolchain> find_toolchain(const ToolchainOptions& options) {
  return std::make_unique<native::Rust>(options);
}

std::vector<Recipe> recipes(Bytes /*memory*/) {
  const std::string built = cat(Recipe::built_folder, "/main");
  return {{.language = "rust",
           .source = "main.rs",
           .probe = {"rustc", "-V"},
           .compile = {"rustc", "--edition=2021", "-O", "-Cstrip=symbols", "-o", built, "main.rs"},
           .run = {built}}};
}

bool is_test_file(std::string_view path) {
  return path.ends_with(".rs") &&
         (base_name(parent(path)) == "tests" || stem(path).ends_with("_test"));
}

}  // namespace

const Language& rust() {
  static const Language language{.name = "rust",
                                 .extensions = {".rs"},
                                 .solution_file = "solution.rs",
                                 .find_toolchain = find_toolchain,
                                 .aliases = {"rs"},
                                 .title = "Rust",
                                 .kinds = {TestKind::program, TestKind::io},
                                 .starter = {.program = "fn main() {\n}\n"},
                                 .recipes = recipes,
                                 .is_test_file = is_test_file};
  return language;
}

}  // namespace proctor
