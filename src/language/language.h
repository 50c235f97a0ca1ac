#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/files.h"
#include "sandbox/box.h"
#include "value/value.h"

// What the judge needs of a language. The messages of its driver are in docs/guest-protocol.md.
namespace proctor {

struct Submission {
  std::string language;
  File solution;
  std::vector<File> support;  ///< Both the solution and the tests can import these.
};

/// Tests that are a program.
struct TestProgram {
  File file;
  std::string entry;  ///< The class that has `main`, where the language needs one.

  // For data sets whose tests share the solution's global names, instead of importing them.
  bool shares_globals = false;
  std::string prelude;  ///< Trusted text that is run before the tests.
  std::vector<std::string>
      entry_points;  ///< Names that are the solution's, whatever else binds them.
};

enum class Purpose {
  calls,            ///< The solution answers calls.
  standard_io,      ///< The solution is a program.
  shared_tests,     ///< Tests and solution in one process.
  sealed_tests,     ///< The tests alone, with a stand-in for the solution.
  sealed_solution,  ///< The solution alone, behind that stand-in.
};

/// Something ready to start, as often as the judge likes, until its runtime builds again for the
/// same purpose.
struct Program {
  sandbox::Box* box = nullptr;
  sandbox::Job job;
  Value::Map request;  ///< The driver's first frame; the judge adds its own entries.
  /// What the language's runtime prints before it aborts for lack of memory, where no driver can
  /// catch that. A literal.
  std::string_view out_of_memory_text;
};

struct CompileError {
  std::string message;
};

using Build = std::variant<Program, CompileError>;

struct BuildRequest {
  Purpose purpose;
  const Submission& submission;
  const TestProgram* tests = nullptr;  ///< Null unless the purpose names tests.
  Bytes memory;
};

/// A language's boxes and warm compilers on one lane. Used by one thread at a time.
class Runtime {
 public:
  virtual ~Runtime() = default;

  /// Throws JudgeError for a fault of the toolchain, never for one of the submission.
  virtual Build build(const BuildRequest& request) = 0;

  /// A trusted helper that ships with the driver, or nothing if the language has none so named.
  virtual std::optional<Program> tool(std::string_view /*name*/) { return std::nullopt; }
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
  std::string python;  ///< Empty for the `python3` on PATH.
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

struct Language {
  std::string_view name;
  std::vector<std::string_view> extensions;  ///< The first is the usual one.
  std::string_view solution_file;            ///< The name of a solution that came without one.

  /// Quick when it was called before on this machine. Throws MissingToolchain.
  std::unique_ptr<Toolchain> (*find_toolchain)(const ToolchainOptions&);

  /// The line that tells a user what to define.
  std::string (*declare)(const Signature&);

  /// How the language spells a name from a cases' file; null to keep it as it is.
  std::string (*spell)(std::string_view) = nullptr;
  bool keyword_arguments = false;
  bool booleans_are_numbers = false;
  bool seals_test_programs = false;
};

const std::vector<const Language*>& languages();

/// In any letter case. Both throw an InputError that lists the languages.
const Language& language_named(std::string_view name);
const Language& language_of_file(std::string_view path);

}  // namespace proctor
