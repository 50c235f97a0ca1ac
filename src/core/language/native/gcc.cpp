#include "core/language/native/gcc.h"

#include <algorithm>
#include <cstdlib>

#include "core/base/text.h"
#include "core/language/native/c_source.h"
#include "core/language/native/native.h"
#include "core/language/probe.h"

namespace proctor {
namespace native {
namespace {

// What follows `start` on the first line that has it.
std::string after(std::string_view output, std::string_view start) {
  for (const std::string_view line : split(output, '\n')) {
    if (line.starts_with(start)) return std::string(line.substr(start.size()));
  }
  return "";
}

// GCC names itself there, also when it was started through ccache or a shim.
std::string describe(const std::string& program, const char* language) {
  return probe({"/usr/bin/env", "LC_ALL=C", "STAMP=" + file_stamp(real_path(program)), program,
                "-v", "-E", "-x", language, "/dev/null"},
               [](std::string_view output) {
                 const bool works = exists(after(output, "COLLECT_GCC=")) &&
                                    contains(output, "End of search list");
                 return works ? std::string(output) : "";
               });
}

}  // namespace

Gcc::Gcc(Dialect chosen, const ToolchainOptions& options) : dialect(chosen) {
  const bool is_cpp = dialect == Dialect::cpp;
  const std::string name = is_cpp ? "g++" : "gcc";
  const std::string install_command = "sudo apt-get install g++";
  const std::optional<std::string> found = find_on_path(name);
  if (!found) throw MissingToolchain(name + " was not found on PATH", install_command);
  const std::string facts = describe(*found, is_cpp ? "c++" : "c");
  const std::string number(split(after(facts, "gcc version "), ' ').at(0));
  const long major = std::strtol(number.c_str(), nullptr, 10);
  if (major < 8) {
    throw MissingToolchain(*found + " is not a working GCC 8 or later", install_command);
  }
  version = "GCC " + number;
  path = real_path(after(facts, "COLLECT_GCC="));
  standards = is_cpp ? Words{"gnu++17", major >= 11 ? "gnu++23" : "gnu++2a"} : Words{"gnu17"};
  out_of_memory_text = "std::bad_alloc";
  crash_marks = {"terminate called", ": Assertion ", "*** stack smashing"};

  for (const std::string_view line : split(facts, '\n')) {
    const std::string folder(trim(line));
    if (line.starts_with(" /") && is_folder(folder)) include_folders_.push_back(real_path(folder));
  }
  visible = include_folders_;
  visible.push_back(path);
  const std::string own_folders =
      cat(after(facts, "COMPILER_PATH="), ':', after(facts, "LIBRARY_PATH="));
  for (const std::string_view folder : split(own_folders, ':')) {
    if (folder.starts_with('/')) visible.push_back(real_path(std::string(folder)));
  }
  if (const std::string prefix = parent(parent(path)); prefix != "/usr") {
    link_options_.push_back(cat("-Wl,-rpath,", prefix, "/lib64:", prefix, "/lib"));
  } else if (exists("/usr/bin/ld.gold")) {
    // Several times as quick as the default linker.
    link_options_.emplace_back("-fuse-ld=gold");
  }
  Words libraries;
  for (const std::string& library : options.libraries) {
    if (!is_folder(library)) continue;
    visible.push_back(library);
    libraries.push_back(is_folder(library + "/include") ? library + "/include" : library);
    append(library_options_, {"-isystem", libraries.back()});
    append(link_options_, {"-L", library + "/lib", cat("-Wl,-rpath,", library, "/lib")});
  }
  append(include_folders_, libraries);
}

ShellTools Gcc::shell_tools(Bytes /*memory*/) const {
  const bool is_cpp = dialect == Dialect::cpp;
  return {.tools = {{is_cpp ? "g++" : "gcc", {path}}, {is_cpp ? "c++" : "cc", {path}}},
          .visible = visible};
}

bool Gcc::has_header(std::string_view name) const {
  return std::ranges::any_of(include_folders_,
                             [&](const auto& folder) { return exists(cat(folder, '/', name)); });
}

bool Gcc::is_data(const File& file) const { return !is_unit(file.name) && !is_header(file.name); }

Words Gcc::command(const std::string& standard) const {
  Words words = {path, "-std=" + standard, "-pipe", "-pthread", "-w", "-fmax-errors=10"};
  if (dialect == Dialect::c) {
    // Errors since GCC 14, and common in C that every contest takes.
    append(words, {"-Wno-implicit-function-declaration", "-Wno-implicit-int", "-Wno-int-conversion",
                   "-Wno-incompatible-pointer-types"});
  }
  append(words, library_options_);
  return words;
}

Words Gcc::unit_arguments(const std::string& unit, std::string_view source) const {
  const bool is_c = dialect == Dialect::c || source.ends_with(".c");
  return {"-x", is_c ? "c" : "c++", as_argument(unit), "-x", "none"};
}

Words Gcc::link_arguments(const std::vector<File>& files) const {
  // After the system's folders, so that no file of a project stands in for a standard header.
  Words words = {"-iquote", ".", "-idirafter", "."};
  for (const File& file : files) {
    if (!is_header(file.name)) continue;
    for (std::string folder = parent(file.name); folder.size() > 1; folder = parent(folder)) {
      if (std::ranges::count(words, folder) == 0) append(words, {"-idirafter", folder});
    }
  }
  append(words, link_options_);
  append(words, {"-lm", "-s", "-o", cat(Workshop::out, "/program")});
  return words;
}

Products Gcc::under_each_standard(const std::function<Products(const std::string&)>& build) const {
  Products products;
  for (const std::string& standard : standards) {
    products = build(standard);
    if (!products.error || products.ran_away) break;
  }
  return products;
}

std::optional<std::string> precompiled(Workshop& workshop, Words command, std::string text) {
  const std::string header = cat(Workshop::out, "/first.h");
  append(command, {"-x", "c++-header", header, "-o", header + ".gch"});
  // A system upgrade may change the headers and leave the compiler as it was.
  const std::optional<std::string> folder = workshop.shelved_if_repeated(
      {std::move(command), {{header, std::move(text)}}, {"STAMP=" + file_stamp("/usr/include")}});
  return folder ? std::optional(*folder + "/first.h") : std::nullopt;
}

Compiled Gcc::program(Workshop& workshop, Project& project) const {
  const std::vector<File> files = project.files();
  std::vector<const File*> units = units_among(files, files);
  if (units.empty() || units[0] != files.data()) units.insert(units.begin(), files.data());
  // An interactor and a checker, or several solutions, often lie side by side.
  if (has_main(files[0])) {
    std::erase_if(units, [&](const File* unit) { return unit != files.data() && has_main(*unit); });
  }
  return as_executable(under_each_standard([&](const std::string& standard) {
    Words words = command(standard);
    append(words, {"-O2", "-DONLINE_JUDGE"});
    if (dialect == Dialect::cpp && units.size() == 1 && starts_with_all_headers(files[0])) {
      if (const auto header = precompiled(workshop, words, std::string(all_headers))) {
        append(words, {"-include", *header});
      }
    }
    for (const File* unit : units) {
      append(words, unit_arguments(unit->name, unit == files.data() ? "" : unit->name));
    }
    append(words, link_arguments(files));
    return workshop.run({words, files});
  }));
}

}  // namespace native

namespace {

using native::Gcc;

template <Gcc::Dialect dialect>
std::unique_ptr<Toolchain> find_toolchain(const ToolchainOptions& options) {
  return std::make_unique<Gcc>(dialect, options);
}

const std::string built_program = cat(Recipe::built_folder, "/main");

std::vector<Recipe> cpp_recipes(Bytes /*memory*/) {
  return {{.language = "cpp",
           .source = "main.cpp",
           .probe = {"g++", "--version"},
           .compile = {"g++", "-std=c++17", "-O2", "-pthread", "-o", built_program, "main.cpp"},
           .run = {built_program}}};
}

std::vector<Recipe> c_recipes(Bytes /*memory*/) {
  return {{.language = "c",
           .source = "main.c",
           .probe = {"gcc", "--version"},
           .compile = {"gcc", "-O2", "-pthread", "-o", built_program, "main.c", "-lm"},
           .run = {built_program}}};
}

bool is_test_file(std::string_view path) {
  const std::string name = lower(stem(path));
  return native::is_unit(path) && !name.ends_with("main") &&
         (name.starts_with("test") || name.ends_with("test") || name.ends_with("tests"));
}

}  // namespace

const Language& cpp() {
  static const Language language{.name = "cpp",
                                 .extensions = {".cpp", ".cc", ".cxx", ".c++", ".hpp"},
                                 .solution_file = "solution.cpp",
                                 .find_toolchain = find_toolchain<Gcc::Dialect::cpp>,
                                 .aliases = {"c++", "cc", "cxx"},
                                 .runners = {"main", "catch2", "googletest"},
                                 .title = "C++",
                                 .kinds = {TestKind::program, TestKind::io},
                                 .starter = {.program = "#include <iostream>\n\nint main() {\n}\n"},
                                 .recipes = cpp_recipes,
                                 .is_test_file = is_test_file};
  return language;
}

const Language& c() {
  static const Language language{
      .name = "c",
      .extensions = {".c"},
      .solution_file = "solution.c",
      .find_toolchain = find_toolchain<Gcc::Dialect::c>,
      .runners = {"main"},
      .title = "C",
      .kinds = {TestKind::program, TestKind::io},
      .starter = {.program = "#include <stdio.h>\n\nint main(void) {\n}\n"},
      .recipes = c_recipes,
      .is_test_file = is_test_file};
  return language;
}

}  // namespace proctor
