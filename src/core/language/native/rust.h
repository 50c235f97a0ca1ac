#pragma once

#include <map>
#include <string>

#include "core/language/native/cargo_manifest.h"
#include "core/language/native/compiler.h"

namespace proctor::native {

/// `rustc`, without Cargo: no build script runs, and nothing is fetched.
class Rust : public Compiler {
 public:
  /// Throws MissingToolchain.
  explicit Rust(const ToolchainOptions& options);

  ShellTools shell_tools(Bytes memory) const override;
  Compiled program(Workshop& workshop, Project& project) const override;
  Compiled tests(Workshop& workshop, Project& project) const override;
  bool is_data(const File& file) const override;
  Words run_environment(Bytes memory) const override;

  /// The project's own Cargo.toml, or what holds for loose files.
  static CargoManifest manifest_of(const Project& project);

  /// `rustc` for one crate of a project, with the crates of `--library` in reach.
  Words command(const CargoManifest& manifest, const std::string& crate,
                const std::string& root) const;

  /// Compiles the project's library, and adds it to `step`, whose crate may then use it.
  std::optional<CompileError> add_library(Workshop& workshop, const CargoManifest& manifest,
                                          const Words& options, Step& step) const;

  bool has_crate(const std::string& name) const { return crates_.contains(name); }

 private:
  std::string linker_;
  Words library_folders_;
  std::map<std::string, std::string> crates_;  ///< The file of each.
};

/// Runs rustc. Its error starts with the crates that are missing, if any are.
Products run_rustc(Workshop& workshop, Step step);

constexpr const char* how_to_add_crates =
    "cargo build --release in a project that depends on it, then pass --library "
    "target/release/deps";

}  // namespace proctor::native
