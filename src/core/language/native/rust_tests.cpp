// Test programs in Rust. Each test file becomes a crate whose runner is
// guest/native/rust/driver.rs. The tests reach the solution in one of three ways, which their own
// text decides: as a library, as a `mod`, or by being written to follow it in one file.

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/language/native/rust.h"
#include "core/language/native/tokens.h"

namespace proctor::native {
namespace {

constexpr std::array<std::string_view, 9> guarded_macros = {
    "assert",       "assert_eq",       "assert_ne",       "panic", "matches",
    "debug_assert", "debug_assert_eq", "debug_assert_ne", "vec"};
constexpr std::array<std::string_view, 7> built_in_roots = {"std",  "core",  "alloc", "crate",
                                                            "self", "super", "test"};
const std::string crate_name = "proctor_tests";

bool declares_tests(const Tokens& tokens) { return tokens.has({"#", "[", "test", "]"}); }

/// The crates that a file names in its `use` and `extern crate` items, or by its own name.
Words crates_used(const Tokens& tokens, std::string own_name) {
  std::ranges::replace(own_name, '-', '_');
  std::vector<std::size_t> places = tokens.find({own_name, ":", ":", ""});
  std::erase_if(places, [&](std::size_t at) { return tokens[at - 1].text == ":"; });
  for (const std::size_t at : tokens.find({"use", ""})) places.push_back(at + 1);
  for (const std::size_t at : tokens.find({"extern", "crate", ""})) places.push_back(at + 2);
  std::ranges::sort(places);
  Words names;
  for (const std::size_t at : places) {
    const std::string name(tokens[at].text);
    const bool is_local = std::islower(static_cast<unsigned char>(name[0])) == 0 ||
                          tokens.has({"mod", name}) || tokens.has({":", ":", name, ";"});
    if (!is_local &&
        std::ranges::count(built_in_roots, name) + std::ranges::count(names, name) == 0) {
      names.push_back(name);
    }
  }
  return names;
}

/// The tests with the standard macros named in full, so that none of the solution's stands in.
std::string hardened(const std::string& source, bool is_main, std::string_view solution_name,
                     std::string_view driver) {
  const Tokens tokens(source, Syntax::rust);
  std::vector<Edit> edits;
  for (const std::string_view name : guarded_macros) {
    const bool is_own = tokens.has({"macro_rules", "!", name}) ||
                        (name != "vec" && name != "panic" && tokens.has({":", ":", name, ";"}));
    for (const std::size_t at : is_own ? std::vector<std::size_t>() : tokens.find({name, "!"})) {
      const bool has_path = tokens.match(at - 2, {":", ":"});
      if (!has_path && tokens[at + 2].text != "=")
        edits.push_back({tokens[at].text, cat("::std::", name)});
    }
  }
  for (const std::size_t at : tokens.find({"include", "!", "("})) {
    if (base_name(unquoted(tokens[at + 3])) == solution_name)
      edits.push_back({tokens.span(at, at + 5), ""});
  }
  if (!is_main) return edited(source, edits);
  for (const std::size_t at : tokens.find({"process", ":", ":", "exit", "("})) {
    const std::size_t first = tokens.match(at - 3, {"std", ":", ":"}) ? at - 3 : at;
    edits.push_back({tokens.span(first, at + 3), cat(driver, "::exit")});
  }
  return edited(source, edits) +
         "\n#[::std::prelude::v1::test] fn proctor_main() -> impl ::std::process::Termination { "
         "main() }\n";
}

class TestBuild {
 public:
  TestBuild(const Rust& rust, Workshop& workshop, Project& project)
      : rust_(rust), workshop_(workshop), project_(project), manifest_(Rust::manifest_of(project)) {
    project.ignore([](const File& file) { return file.name == "build.rs"; },
                   "no build script runs");
    project.ignore([](const File& file) { return contains('/' + file.name, "/.cargo/"); },
                   "settings come from --tests");
    if (std::ranges::count(project.solution, manifest_.library_path, &File::name) == 0) {
      manifest_.library_path = project.solution[0].name;
    }
  }

  Compiled build() {
    const std::vector<std::size_t> roots = find_roots();
    std::string test_files;
    for (const File& file : project_.tests) test_files += file.name + '\n';
    std::vector<Executable> executables;
    for (const std::size_t root : roots) {
      const std::string prefix = roots.size() > 1 ? stem(project_.tests[root].name) + "::" : "";
      Compiled one = executable(root, {"PROCTOR_TEST_FILES=" + test_files,
                                       "PROCTOR_PREFIX=" + prefix, "CARGO_MANIFEST_DIR=."});
      if (std::holds_alternative<CompileError>(one)) return one;
      executables.push_back(std::move(std::get<0>(one).at(0)));
    }
    return executables;
  }

 private:
  // As in Cargo: the files beside the main one, and `main.rs` in the folders there.
  std::vector<std::size_t> find_roots() const {
    const std::vector<File>& files = project_.tests;
    const bool has_folder =
        std::ranges::any_of(files, [](auto& file) { return file.name.starts_with("tests/"); });
    const std::string folder = has_folder ? "tests" : parent(files[0].name);
    std::vector<std::size_t> roots;
    std::set<std::string> modules;
    for (std::size_t at = 0; at < files.size(); ++at) {
      const std::string& name = files[at].name;
      const bool placed = parent(name) == folder ||
                          (base_name(name) == "main.rs" && parent(parent(name)) == folder);
      if (!placed || (!name.ends_with(".rs") && files.size() > 1)) continue;
      const Tokens tokens(files[at].content, Syntax::rust);
      const std::vector<std::size_t> mods = tokens.find({"mod", "", ";"});
      for (const std::size_t mod : mods) modules.emplace(tokens[mod + 1].text);
      const bool may_have_tests = declares_tests(tokens) || base_name(name) == "main.rs";
      if (may_have_tests || tokens.has({"fn", "main", "("})) roots.push_back(at);
    }
    std::erase_if(roots, [&](std::size_t at) { return modules.contains(stem(files[at].name)); });
    if (roots.empty()) throw InputError("the tests have neither a #[test] nor a main function");
    return roots;
  }

  // Only the tests' text decides, so that a solution cannot turn its failure into an error.
  void require_crates(const Words& missing) const {
    if (missing.size() < 2) return;
    const std::string& other = missing[missing[0] == manifest_.crate ? 1 : 0];
    throw MissingToolchain(cat("the tests need the crate `", other, '`'), how_to_add_crates);
  }

  Compiled executable(std::size_t root, Words environment) {
    const File tests = project_.tests[root];
    const Tokens tokens(tests.content, Syntax::rust);
    const std::string& solution = manifest_.library_path;
    Words missing = crates_used(tokens, stem(tests.name));
    std::erase_if(missing, [&](auto& name) { return rust_.has_crate(name); });
    require_crates(missing);
    // A loose file is a library under whichever name the tests give it.
    if (manifest_.crate.empty() && !missing.empty()) manifest_.crate = missing[0];
    const bool is_module = tokens.has({"mod", stem(solution), ";"});
    if (manifest_.crate.empty() && !is_module && tokens.has({stem(solution), ":", ":"})) {
      manifest_.crate = stem(solution);
    }
    const bool is_library = !manifest_.crate.empty() && !project_.program->shares_globals &&
                            (tests.name.starts_with("tests/") || tokens.has({manifest_.crate}));
    const bool is_joined = !is_library && !is_module;

    Step step{rust_.command(manifest_, crate_name, is_joined ? solution : tests.name),
              project_.files()};
    const auto file = [&](const std::string& name) -> std::string& {
      return std::ranges::find(step.files, name, &File::name)->content;
    };
    if (is_library) {
      if (auto error = rust_.add_library(workshop_, manifest_,
                                         {"-Copt-level=1", "-Cdebug-assertions=on"}, step)) {
        return *error;
      }
    }
    const bool is_main = !declares_tests(tokens) && tokens.has({"fn", "main", "("});
    file(tests.name) = hardened(tests.content, is_main, base_name(solution), driver_name_);
    if (is_joined) {
      // A child module sees all of the solution, and its own names come first.
      const std::string module = "tests_" + random_token();
      std::string upwards;
      for (auto depth = std::ranges::count(solution, '/'); depth > 0; --depth) upwards += "../";
      file(tests.name) += "\nuse super::*;\n";
      file(solution) +=
          cat("\nconst _: () = ();\n#[path = \"", upwards, tests.name, "\"] mod ", module, ";\n");
      environment.push_back(cat("PROCTOR_WITHIN=", module, "::"));
    } else if (is_module) {
      environment.push_back(cat("PROCTOR_WITHOUT=", stem(solution), "::"));
    }

    append(step.command, {"--test", "-Zcrate-attr=feature(custom_test_frameworks)",
                          cat("-Zcrate-attr=test_runner(", driver_name_, "::run)"),
                          cat("--extern=", driver_name_, '=', driver(), "/libproctor_driver.rlib"),
                          "-Cstrip=symbols", "-o", cat(Workshop::out, "/program")});
    step.environment = {"RUSTC_BOOTSTRAP=" + crate_name, "CARGO_MANIFEST_DIR=."};
    return as_executable(run_rustc(workshop_, std::move(step)), std::move(environment));
  }

  // A runner of one's own is unstable Rust, which RUSTC_BOOTSTRAP allows in the crate that it
  // names.
  std::string driver() {
    return workshop_.shelved({{rust_.path, "driver.rs", "--edition=2021", "--crate-type=rlib",
                               "--crate-name=proctor_driver", "--out-dir", Workshop::out},
                              {{"driver.rs", driver_text("rust/driver.rs")}},
                              {"RUSTC_BOOTSTRAP=proctor_driver"}});
  }

  const Rust& rust_;
  Workshop& workshop_;
  Project& project_;
  CargoManifest manifest_;
  std::string driver_name_ = "driver_" + random_token();  ///< Which no solution can spell.
};

}  // namespace

Compiled Rust::tests(Workshop& workshop, Project& project) const {
  return TestBuild(*this, workshop, project).build();
}

}  // namespace proctor::native
