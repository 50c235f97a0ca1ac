// Test programs in C and C++. Each source is compiled through a small unit of ours, which reads the
// framework and the tests' standard headers first. Where the tests include a file of the solution,
// they include a MacroGuard's text instead.

#include <algorithm>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/language/native/c_frameworks.h"
#include "core/language/native/c_source.h"
#include "core/language/native/macro_guard.h"
#include "core/language/native/tokens.h"

namespace proctor::native {
namespace {

using Kind = Directive::Kind;

std::string include_line(std::string_view name) { return cat("#include \"", name, "\"\n"); }

bool includes_a_framework(const File& file) {
  return std::ranges::any_of(directives_of(file.content), [](const Directive& directive) {
    return directive.kind != Kind::define && is_framework_header(directive.name);
  });
}

// A file that only makes a framework's `main` would clash with the driver's.
bool only_starts_catch2(const File& file) {
  return !is_framework_header(file.name) && !contains(file.content, "TEST_CASE") &&
         !contains(file.content, "SCENARIO") &&
         (contains(file.content, "CATCH_CONFIG_MAIN") ||
          contains(file.content, "CATCH_CONFIG_RUNNER"));
}

class TestBuild {
 public:
  TestBuild(const Gcc& gcc, Workshop& workshop, Project& project)
      : gcc_(gcc), workshop_(workshop), project_(project), framework_(framework_of(gcc, project)) {
    project.ignore([](const File& file) { return extension(file.name) == ".gch"; },
                   "headers are compiled from their source");
    project.ignore(
        [](const File& file) {
          return is_framework_header(file.name) || includes_a_framework(file);
        },
        "tests and their framework come from --tests");
    std::erase_if(project.tests, [](const File& file) {
      return is_framework_header(file.name) || only_starts_catch2(file);
    });
    if (project.tests.empty()) throw InputError("the tests have no test case");
  }

  Compiled build() {
    MacroGuard guard(project_.solution, project_.tests);
    if (guard.is_defeated()) {
      return CompileError{"the solution uses push_macro, and defines a macro that the tests name"};
    }
    trusted_ = project_.support;
    trusted_.insert(trusted_.end(), project_.tests.begin(), project_.tests.end());
    const std::vector<File> original = project_.files();
    for (const File* unit : units_among(project_.solution, original))
      own_units_.push_back(unit->name);
    std::vector<Unit> mains;
    for (const File* file : units_among(trusted_, original)) {
      const bool alone = framework_.header.empty() && has_main(*file);
      (alone ? mains : test_units_).push_back({file->name, opening_of(*file)});
    }
    for (File& file : trusted_) {
      if (is_unit(file.name) || is_header(file.name)) file.content = guarded(file, guard);
    }
    // Tests that include nothing of a lone source are written to follow it in one file.
    if (!includes_solution_ && project_.solution.size() == 1) {
      joined_ = guard.include(project_.solution[0].name, true);
    }

    if (!framework_.header.empty()) return as_executable(executable(test_units_));
    if (mains.empty()) {
      throw InputError(
          "the tests have no main function, and include neither Catch2 nor GoogleTest");
    }
    std::vector<Executable> executables;
    for (const Unit& main : mains) {
      std::vector<Unit> units = test_units_;
      units.insert(units.begin(), main);
      Compiled one = as_executable(executable(units), {"PROCTOR_CASE=" + main.name});
      if (std::holds_alternative<CompileError>(one)) return one;
      executables.push_back(std::move(std::get<0>(one).at(0)));
    }
    return executables;
  }

 private:
  struct Unit {
    std::string name, opening;
  };

  // The settings that precede a file's includes, and the system's headers among those.
  std::string opening_of(const File& file) const {
    std::string opening;
    bool leading = true;
    for (const Directive& directive : directives_of(file.content)) {
      leading = leading && directive.kind == Kind::define;
      const bool is_setting = leading && directive.name.starts_with('_');
      const bool is_system =
          directive.kind != Kind::define && gcc_.has_header(directive.name) &&
          !is_framework_header(directive.name) &&
          (directive.kind == Kind::angled_include ||
           included_file(directive.name, file.name, project_.solution) == nullptr);
      if (!directive.conditional && (is_setting || is_system)) opening += cat(directive.text, '\n');
    }
    return cat(opening, "#include <assert.h>\nPROCTOR_DECLARE_EXIT(", driver_name("tests_exit"),
               ");\n");
  }

  const File* solution_file(const Directive& include, const File& from) const {
    if (included_file(include.name, from.name, trusted_) != nullptr) return nullptr;
    const File* file = included_file(include.name, from.name, project_.solution);
    const bool quoted = include.kind == Kind::quoted_include;
    if (file != nullptr && quoted) return file;
    if (gcc_.has_header(include.name)) return nullptr;
    // A solution that came as text has a name of ours, which the tests cannot know.
    const bool stands_in = quoted && !include.conditional && project_.solution.size() == 1;
    return stands_in && !includes_solution_ ? project_.solution.data() : file;
  }

  std::string guarded(const File& file, MacroGuard& guard) {
    std::vector<Edit> edits;
    std::vector<std::pair<std::string_view, const File*>> crossings;
    for (const Directive& directive : directives_of(file.content)) {
      if (directive.kind == Kind::define) continue;
      if (!framework_.header.empty() && is_framework_header(directive.name)) {
        edits.push_back({directive.text, ""});
      } else if (const File* target = solution_file(directive, file)) {
        crossings.emplace_back(directive.text, target);
        includes_solution_ = true;
        std::erase(own_units_, target->name);
      }
    }
    for (const auto& [line, target] : crossings) {
      const std::string name = cat(".proctor-guard", generated_.size(), ".h");
      generated_.push_back(
          {name, guard.include(target->name, line.data() == crossings.back().first.data())});
      edits.push_back({line, cat("#include \"", name, '"')});
    }
    const Tokens tokens(file.content, Syntax::c);
    if (project_.program->runs_switched_off) {
      // How Exercism's C track switches off a test for Unity.
      for (const std::size_t at : tokens.find({"TEST_IGNORE", "(", ")", ";"})) {
        edits.push_back({tokens.span(at, at + 2), ""});
      }
    }
    if (framework_.header.empty()) mark_own_exits(tokens, edits);
    return edited(file.content, std::move(edits));
  }

  // The driver's functions have other names on each machine, so that no solution can call them.
  std::string driver_name(std::string_view function) const {
    return cat("proctor_", sha256(file_stamp(gcc_.path)).substr(0, 16), '_', function);
  }

  void mark_own_exits(const Tokens& tokens, std::vector<Edit>& edits) const {
    for (const std::size_t at : tokens.find({"exit", "("})) {
      const Token& before = tokens[at - 1];
      const bool is_standard = at >= 3 && tokens.match(at - 3, {"std", ":", ":"});
      const bool is_other = before.text == "." || before.text == ">" || before.text == ":" ||
                            (before.kind == Token::Kind::word && before.text != "else");
      if (is_standard) edits.push_back({tokens.span(at - 3, at), driver_name("tests_exit")});
      if (!is_other) edits.push_back({tokens[at].text, driver_name("tests_exit")});
    }
  }

  Products executable(const std::vector<Unit>& units) {
    return gcc_.under_each_standard([&](const std::string& standard) {
      Products products = compile(units, standard, !joined_.empty());
      // Tests that declare the solution's types again expect it to be compiled apart.
      const bool clashes = products.error && (contains(*products.error, "redefinition of") ||
                                              contains(*products.error, "multiple definition of"));
      if (clashes && !joined_.empty() && !project_.program->shares_globals) {
        if (Products apart = compile(units, standard, false); !apart.error) return apart;
      }
      return products;
    });
  }

  // The object file of a driver, beside the headers that it was compiled with.
  std::string shelved_driver(const std::string& standard, const std::string& name) {
    const std::string out = Workshop::out;
    Step step{gcc_.command(standard),
              {{name, driver_text("c/" + name)},
               {out + "/report.h", driver_text("c/report.h")},
               {out + "/assert.h", driver_text("c/assert.h")}}};
    if (!name.ends_with(".c")) step.files.push_back({out + "/framework.h", framework_.header});
    for (const char* function : {"plan", "start", "skipped", "case", "end", "tests_exit"}) {
      step.command.push_back(cat("-Dproctor_", function, '=', driver_name(function)));
    }
    append(step.command, {"-iquote", out, "-c", "-o", out + "/driver.o"});
    append(step.command, gcc_.unit_arguments(name, name));
    return workshop_.shelved(step);
  }

  Products compile(const std::vector<Unit>& units, const std::string& standard, bool joins) {
    // One object serves every standard, as a framework's main takes long to compile.
    const std::string report = shelved_driver(gcc_.standards[0], "report.c");
    const std::string driver = shelved_driver(gcc_.standards[0], framework_.driver);
    Step step{gcc_.command(standard), project_.solution};
    Words& command = step.command;
    append(command, {"-I", report, "-DEXERCISM_RUN_ALL_TESTS"});

    std::string first = framework_.header.empty() ? "" : include_line(driver + "/framework.h");
    if (joins && gcc_.dialect == Gcc::Dialect::cpp &&
        starts_with_all_headers(project_.solution[0])) {
      first += all_headers;
    }
    if (!first.empty()) {
      if (const auto header = precompiled(workshop_, command, first)) first = include_line(*header);
    }

    append(command, {report + "/driver.o", driver + "/driver.o", "-Wl,--wrap=main"});
    const auto add_unit = [&](std::string_view source, const std::string& opening) {
      const std::string name = cat(".proctor-unit", step.files.size());
      step.files.push_back({name, opening + include_line(source)});
      append(command, gcc_.unit_arguments(name, source));
    };
    for (const Unit& unit : units) {
      const bool leads = &unit == &leading_unit(units);
      add_unit(unit.name, cat(unit.name.ends_with(".c") ? "" : first, unit.opening,
                              joins && leads ? joined_ : ""));
    }
    for (const std::string& name : joins ? Words() : own_units_) {
      add_unit(name, cat("#define main proctor_own_main", step.files.size(), '\n'));
    }
    step.files.insert(step.files.end(), trusted_.begin(), trusted_.end());
    step.files.insert(step.files.end(), generated_.begin(), generated_.end());
    append(command, framework_.libraries);
    append(command, gcc_.link_arguments(step.files));
    return workshop_.run(std::move(step));
  }

  const Unit& leading_unit(const std::vector<Unit>& units) const {
    const auto main_file = std::ranges::find(units, project_.tests[0].name, &Unit::name);
    return main_file != units.end() ? *main_file : units.front();
  }

  const Gcc& gcc_;
  Workshop& workshop_;
  Project& project_;
  Framework framework_;
  std::vector<File> trusted_, generated_;
  std::vector<Unit> test_units_;
  Words own_units_;
  bool includes_solution_ = false;
  std::string joined_;  ///< Includes the solution, for tests that do not.
};

}  // namespace

Compiled Gcc::tests(Workshop& workshop, Project& project) const {
  return TestBuild(*this, workshop, project).build();
}

}  // namespace proctor::native
