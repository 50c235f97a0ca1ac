#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/base/files.h"
#include "core/language/recipe.h"
#include "core/sandbox/box.h"
#include "core/value/value.h"

// What the judge needs of a language. The messages of its driver are in docs/guest-protocol.md.
namespace proctor {

/// The names of a submission's files and of its tests' are paths below one root.
struct Submission {
  std::string language;
  File solution;              ///< Untrusted: the only file, or the main one of a project.
  std::vector<File> support;  ///< Trusted, and no secret: the solution and the tests import these.
  std::vector<File> files;    ///< Untrusted: the rest of a project, source or not.
};

/// Tests that are a program. All of it is trusted, and a sealed solution sees none of it.
struct TestProgram {
  File file;          ///< The only file, or the first test file of a tree.
  std::string entry;  ///< The class that has `main`, where the language needs one.

  // For data sets whose tests share the solution's global names, instead of importing them.
  bool shares_globals = false;
  std::string prelude;  ///< Trusted text that is run before the tests.
  std::vector<std::string>
      entry_points;  ///< Names that are the solution's, whatever else binds them.

  std::vector<File> files;      ///< The rest of a tree: tests, fixtures and a runner's settings.
  std::string runner;           ///< One of `Language::runners`; empty to tell from the files.
  std::vector<File> reference;  ///< A right solution, main file first; it may inform the sealing.
  bool runs_switched_off = false;  ///< Tests that a track disables for learners run too.
};

enum class Purpose {
  calls,            ///< The solution answers calls.
  standard_io,      ///< The solution is a program.
  shared_tests,     ///< Tests and solution in one process.
  sealed_tests,     ///< The tests alone, with a stand-in for the solution.
  sealed_solution,  ///< The solution alone, behind that stand-in.
};

/// As the drivers of compiled languages and Node know it.
std::string_view purpose_name(Purpose purpose);

constexpr bool runs_tests(Purpose purpose) {
  return purpose == Purpose::shared_tests || purpose == Purpose::sealed_tests;
}

/// Something ready to start, as often as the judge likes, until its runtime builds again for the
/// same purpose.
struct Program {
  sandbox::Box* box = nullptr;
  sandbox::Job job;
  Value::Map request;  ///< The driver's first frame; the judge adds its own entries.
  /// What the language's runtime prints before it aborts for lack of memory, where no driver can
  /// catch that. A literal.
  std::string_view out_of_memory_text;
  std::vector<std::string> notes;  ///< For the verdict: what the build ignored or assumed.
  /// How the runtime starts its account of a crash on standard error. Literals.
  std::vector<std::string_view> crash_marks;
  /// Shared tests that are several executables: each runs after `job`, with the same request.
  std::vector<sandbox::Job> further_jobs;
  bool holds_others = false;  ///< Its memory may hold what other submissions have loaded.
};

struct CompileError {
  std::string message;
};

/// The answer for `Purpose::sealed_tests` where the tests' own text rules sealing out.
struct Unsealable {
  std::string reason;
};

using Build = std::variant<Program, CompileError, Unsealable>;

struct BuildRequest {
  Purpose purpose;
  const Submission& submission;
  const TestProgram* tests = nullptr;  ///< Null unless the purpose is of a test program.
  Bytes memory;
  bool trusted = false;  ///< The source is a checker's, so what is built from it may be cached.
  bool cold = false;     ///< Asks for a program without `holds_others`.
};

/// A language's boxes and warm compilers on one lane. Used by one thread at a time.
class Runtime {
 public:
  virtual ~Runtime() = default;

  /// Throws JudgeError for a fault of the toolchain, never for one of the submission.
  virtual Build build(const BuildRequest& request) = 0;

  /// A trusted helper that ships with the driver, or nothing if the language has none so named.
  virtual std::optional<Program> tool(std::string_view /*name*/) { return std::nullopt; }

  virtual bool reads_literal_cases() const { return false; }
  /// The cases of a test file that only compares calls of `module`'s functions with literals, or
  /// null. A file that gets null is run as a program, with the same verdict.
  virtual Value literal_cases(const File& /*tests*/, const std::string& /*module*/) { return {}; }
};

struct RuntimeOptions {
  sandbox::BoxSpec box;  ///< The isolation and the hidden paths; a runtime adds its own needs.
  bool batch = false;    ///< Many submissions follow, so warming up pays.
};

/// An installed compiler or interpreter. Shared by all lanes.
class Toolchain {
 public:
  virtual ~Toolchain() = default;
  virtual std::unique_ptr<Runtime> make_runtime(const RuntimeOptions& options) const = 0;

  std::string version;  ///< "Python 3.11.7".
  std::string path;
  std::vector<std::string> package_folders;  ///< What a solution could import beyond the standard.

  /// The modules of installed packages that a file names, where loading them is on a job's clock.
  virtual std::set<std::string> packages_loaded_by(const File& /*file*/) const { return {}; }

  /// For a sandbox whose processes have `memory` between them.
  virtual ShellTools shell_tools(Bytes memory) const = 0;

  /// A test runner or library that is not part of the toolchain itself.
  struct Extra {
    std::string name, version;  ///< The version is empty where it is missing.
    std::string install_command;
  };
  /// For `doctor`.
  virtual std::vector<Extra> extras() const { return {}; }
};

/// Thrown where a toolchain is missing or unusable.
class MissingToolchain : public JudgeError {
 public:
  MissingToolchain(const std::string& cause, std::string install_command)
      : JudgeError(cause + "; install it with: " + install_command),
        hint(std::move(install_command)) {}

  std::string hint;
};

struct ToolchainOptions {
  std::string python;                  ///< Empty for the `python3` on PATH.
  std::vector<std::string> libraries;  ///< Real paths of jars, folders of jars and `node_modules`.
};

/// A function that data cases call, in the words of the cases' file.
struct Signature {
  struct Parameter {
    std::string name;
    Value::List examples;   ///< Every value that the cases pass for it.
    bool optional = false;  ///< Some case leaves it out.
  };
  std::string name;
  std::vector<Parameter> parameters;
  Value::List results;  ///< Every expected value.
};

enum class TestKind { program, calls, io };

/// What a learner's or an agent's first file is made from.
struct Starter {
  std::string_view comment = "//";
  std::string_view program;  ///< A program that does nothing; empty where an empty file is one.
  bool needs_class = false;  ///< Functions are declared in a public class, named as the file is.
};

/// All that the rest of proctor knows of a language.
struct Language {
  std::string_view name;
  std::vector<std::string_view> extensions;  ///< The first is the usual one.
  std::string_view solution_file;            ///< The name of a solution that came without one.

  /// Quick when it was called before on this machine. Throws MissingToolchain.
  std::unique_ptr<Toolchain> (*find_toolchain)(const ToolchainOptions&);

  /// The line that tells a user what to define. Null unless the language offers `calls`.
  std::string (*declare)(const Signature&);

  /// How the language spells a name from a cases' file; null to keep it as it is.
  std::string (*spell)(std::string_view) = nullptr;
  bool keyword_arguments = false;
  bool booleans_are_numbers = false;
  bool seals_test_programs = false;
  std::vector<std::string_view> aliases;  ///< Other spellings of the name.
  std::vector<std::string_view> runners;  ///< What `--runner` takes.

  std::string_view title;  ///< For people: "C++".
  std::vector<TestKind> kinds = {TestKind::program, TestKind::calls, TestKind::io};
  Starter starter;
  /// For a run within `memory`. The first is the one that the language's own names choose.
  std::vector<Recipe> (*recipes)(Bytes memory) = nullptr;
  /// Whether the language's runners would take a file of a project for tests, by its path.
  bool (*is_test_file)(std::string_view path) = nullptr;
  std::string_view example_mark;  ///< Makes any text a test, as `>>> ` does for doctest.
  /// A value as the language's users write it; null for JSON.
  std::string (*show)(const Value&) = nullptr;

  bool is_source(std::string_view path) const;  ///< By `extensions`.
  bool offers(TestKind kind) const;
  /// Throws an InputError that says what the language offers instead.
  void require(TestKind kind) const;
};

const std::vector<const Language*>& languages();

/// "python, java or kotlin", for help and errors: all, or those that offer `kind`.
std::string language_choices(std::optional<TestKind> kind = {});

/// In any letter case. Both throw an InputError that lists the languages.
const Language& language_named(std::string_view name);
const Language& language_of_file(std::string_view path);

/// By the name of a recipe or of a language. Throws an InputError that lists the recipes.
Recipe recipe_named(std::string_view name, Bytes memory);

}  // namespace proctor
