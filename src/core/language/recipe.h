#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/units.h"

namespace proctor {

/// How `/run_code` starts a program. Commands are found among the toolchains' `ShellTools`.
struct Recipe {
  using Words = std::vector<std::string>;
  static constexpr const char* built_folder = ".built";

  std::string_view language;  ///< As the callers of `/run_code` name it.
  std::string source;         ///< The name of the program's file.
  Words probe;                ///< Succeeds where the toolchain is there.
  Words compile;              ///< Leaves its files in `built_folder`; may be empty.
  Words run;                  ///< Empty for a fork of the language's warm runtime.
  Bytes usual_memory;         ///< Where the program needs more than the default.
  /// Whether a compiler that printed this, and failed, has still made a program that may run.
  bool (*tolerates)(std::string_view output) = nullptr;
};

/// What a toolchain puts into a sandbox whose commands the user writes.
struct ShellTools {
  struct Tool {
    std::string name;
    Recipe::Words command;  ///< With an absolute program; the user's arguments follow.
  };
  std::vector<Tool> tools;
  std::vector<std::string> visible, hidden;  ///< As in `sandbox::BoxSpec`.
};

}  // namespace proctor
