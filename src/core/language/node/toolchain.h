#pragma once

#include <string>
#include <vector>

#include "core/language/compiled.h"

namespace proctor::ts {

class TypeScriptToolchain : public Toolchain {
 public:
  /// Finds `node` and `tsc` on PATH. Throws MissingToolchain.
  TypeScriptToolchain();

  std::unique_ptr<Runtime> make_runtime(const RuntimeOptions& options) const override;
  ShellTools shell_tools(Bytes memory) const override;

  std::string node;
  std::vector<std::string> compiler;  ///< The command: a native program, or Node and a script.
  std::vector<std::string> visible;
  compiled::Driver driver;
};

}  // namespace proctor::ts
