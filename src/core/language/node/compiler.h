#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/language/node/diagnostics.h"
#include "core/language/node/project.h"
#include "core/language/node/toolchain.h"
#include "core/sandbox/supervisor.h"

namespace proctor::node {

/// Checks a project's TypeScript with tsc, in a box, and turns it into JavaScript.
class Compiler {
 public:
  using Outputs = std::map<std::string, std::string>;  ///< Scripts, source maps and declarations.
  using Result = std::variant<Outputs, CompileError>;

  Compiler(const NodeToolchain& toolchain, sandbox::BoxSpec spec);

  /// The result lasts until the next call. Throws InputError for tests that tsc cannot parse.
  const Result& compile(const Project& project, bool declarations);

 private:
  struct Settings {
    bool strict = true;
    bool modules = false;
    bool old_decorators = false;
    bool node_types = false;
    bool declarations = false;
  };

  Result check(const Project& project, bool declarations);
  void refuse_broken_tests(Project project, const Surroundings& surroundings);
  sandbox::Finished run(const Project& project, Settings settings);
  Value::Map options(Settings settings) const;

  const NodeToolchain& toolchain_;
  sandbox::BoxSpec spec_;
  std::string types_folder_;  ///< The `@types` that has Node's, if one is installed.
  std::optional<sandbox::Box> box_;

  // Both sides of a sealed run, and a shared run after it, build the same project.
  std::vector<Project::Member> latest_members_;
  bool latest_declarations_ = false;
  Result latest_;
};

}  // namespace proctor::node
