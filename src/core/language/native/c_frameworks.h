#pragma once

#include <string>
#include <vector>

#include "core/language/native/gcc.h"

namespace proctor::native {

/// What runs the tests of a C or C++ project.
struct Framework {
  std::string driver;  ///< In guest/native/c.
  /// Text that declares the framework, and stands for the tests' own includes of it. Empty for
  /// tests that have only a `main`.
  std::string header;
  Words libraries;
};

/// From the trusted files alone. Throws MissingToolchain where the tests need what is not there.
Framework framework_of(const Gcc& gcc, const Project& project);

/// Whether a path or an included name is that of a framework's main header.
bool is_framework_header(std::string_view name);

}  // namespace proctor::native
