#pragma once

#include <string>

#include "core/language/native/compiler.h"

namespace proctor::native {

/// The `go` command, offline, on a cache of the standard library that no build can change.
class Go : public Compiler {
 public:
  /// Throws MissingToolchain.
  explicit Go(const ToolchainOptions& options);

  ShellTools shell_tools(Bytes memory) const override;
  Compiled program(Workshop& workshop, Project& project) const override;
  Compiled tests(Workshop& workshop, Project& project) const override;
  bool is_data(const File& file) const override { return extension(file.name) != ".go"; }
  Words run_environment(Bytes memory) const override;

 private:
  /// Leaves the project with one go.mod that may be trusted, and gives the module's path.
  std::string settle_module(Project& project) const;

  /// `go VERB` on the package in `folder`.
  Products build(Workshop& workshop, const Words& verb, const std::string& folder,
                 std::vector<File> files) const;

  std::string language_version_;
  Words environment_;
  bool has_modules_ = false;  ///< A `--library` is a module cache.
};

}  // namespace proctor::native
