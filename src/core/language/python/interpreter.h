#pragma once

#include "core/language/language.h"

namespace proctor {

/// A Python installation, with the driver compiled for it.
class Interpreter : public Toolchain {
 public:
  std::unique_ptr<Runtime> make_runtime(const RuntimeOptions& options) const override;
  ShellTools shell_tools(Bytes memory) const override;

  std::vector<std::string> visible;
  std::vector<std::string> data_sets;  ///< Files in its packages that may hold answers.
  sandbox::Drivers drivers;
};

std::unique_ptr<Toolchain> find_python(const ToolchainOptions& options);

}  // namespace proctor
