#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/units.h"

namespace proctor::execute {

/// How a program in some language is started. Commands are found on the sandbox's PATH.
struct Recipe {
  using Words = std::vector<std::string>;

  std::string_view language;
  std::string source;  ///< The name of the program's file.
  Words probe;         ///< Succeeds where the toolchain is there.
  Words compile;       ///< Leaves its files in `built_folder`; may be empty.
  Words run;           ///< Empty for a fork of the warm Python.
  Bytes usual_memory;  ///< Where it needs more than the default.
  /// Whether a compiler that printed this, and failed, has still made a program that may run.
  bool (*tolerates)(std::string_view output) = nullptr;
};

constexpr const char* built_folder = ".built";

/// For a run within `memory`. Throws an InputError that lists the languages.
Recipe recipe_for(std::string_view language, Bytes memory);

}  // namespace proctor::execute
