#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/language/language.h"
#include "core/language/native/workshop.h"

// A language that compiles to an executable says how, in a `Compiler`. The boxes, the limits and
// the caches are the same for all.
namespace proctor::native {

/// The files of a build, by trust. No two have the same name: the trusted one is kept.
struct Project {
  explicit Project(const BuildRequest& request);

  std::vector<File> solution;  ///< Untrusted; the main file first.
  std::vector<File> support;
  std::vector<File> tests;               ///< The main file first; none for a program.
  const TestProgram* program = nullptr;  ///< Null where there are no tests.
  Words notes;

  std::vector<File> files() const;
  const File* trusted_file(std::string_view name) const;

  /// Drops the solution's files, but never the main one, and notes `why`.
  void ignore(const std::function<bool(const File&)>& unwanted, std::string_view why);
};

struct Executable {
  std::string image;
  Words environment;
};

using Compiled = std::variant<std::vector<Executable>, CompileError>;

class Compiler : public Toolchain {
 public:
  std::unique_ptr<Runtime> make_runtime(const RuntimeOptions& options) const override;

  /// One executable that reads standard input.
  virtual Compiled program(Workshop& workshop, Project& project) const = 0;

  /// Executables that run the tests, and report as docs/guest-protocol.md says.
  virtual Compiled tests(Workshop& workshop, Project& project) const = 0;

  /// Whether a running program should find this file of the project in its folder.
  virtual bool is_data(const File& file) const = 0;

  virtual Words run_environment(Bytes /*memory*/) const { return {}; }

  Words visible;  ///< What the compiler and its programs need, beyond the system's folders.
  std::string_view out_of_memory_text;        ///< As in `Program`.
  std::vector<std::string_view> crash_marks;  ///< As in `Program`.
};

/// The one product of a step as an executable, or why there is none.
Compiled as_executable(Products products, Words environment = {});

/// The folder of a relative path with its slash, or "" at the root.
std::string folder_of(std::string_view name);

/// A relative path that no command takes for an option.
std::string as_argument(const std::string& name);

}  // namespace proctor::native
