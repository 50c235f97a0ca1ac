#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/language/language.h"

namespace proctor {

/// A Python installation, with the driver compiled for it.
class Interpreter : public Toolchain {
 public:
  std::unique_ptr<Runtime> make_runtime(const RuntimeOptions& options) const override;
  ShellTools shell_tools(Bytes memory) const override;
  std::set<std::string> packages_loaded_by(const File& file) const override;
  std::vector<Extra> extras() const override;

  bool has_pytest() const { return !pytest_version.empty(); }

  std::set<std::string> installed;    ///< The top-level modules of its packages.
  std::string pytest_version;         ///< Its own or the supplied one's; empty without either.
  Value pytest_plugins;               ///< The module of each, by its name.
  std::vector<std::string> supplied;  ///< The packages that proctor brings, if it has no pytest.
  std::vector<std::string> supply_paths;  ///< What a box must see for those.
  std::vector<std::string> visible;
  std::vector<std::string> data_sets;  ///< Files in its packages that may hold answers.
  sandbox::Drivers drivers;
};

std::unique_ptr<Toolchain> find_python(const ToolchainOptions& options);

}  // namespace proctor
