#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/language/language.h"

namespace proctor::node {

enum class Dialect { javascript, typescript };

using Version = std::pair<int, int>;  ///< Major and minor.

class NodeToolchain : public Toolchain {
 public:
  /// Finds `node` on PATH, and for TypeScript `tsc`. Throws MissingToolchain.
  NodeToolchain(Dialect wanted, const ToolchainOptions& options);

  std::unique_ptr<Runtime> make_runtime(const RuntimeOptions& options) const override;
  ShellTools shell_tools(Bytes memory) const override;
  std::vector<Extra> extras() const override;

  /// Whether `node:test` takes a reporter, which is how its tests become cases.
  bool reports_tests() const;
  /// Whether `--library` gave the solution a package of that name.
  bool has_library(std::string_view package) const;

  Dialect dialect;
  std::string node;
  std::vector<std::string> compiler;  ///< The command: a native program, or Node and a script.
  Version node_version, compiler_version;
  std::vector<std::string> visible;
  std::vector<std::string> runner_folders;  ///< The packages that came with the `jest` on PATH.

 private:
  void find_node(const std::string& on_path);
  void find_compiler(const std::string& on_path);
};

/// Installs jest, and what turns modules and TypeScript into scripts for it.
constexpr std::string_view install_jest =
    "sudo npm install -g jest@29 @babel/preset-typescript@7 "
    "@babel/plugin-transform-modules-commonjs@7";
constexpr std::string_view install_newer_node = "sudo npm install -g n && sudo n 22";

}  // namespace proctor::node
