#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace proctor::node {

struct Diagnostics {
  int reported = 0;            ///< All that tsc reported.
  std::string errors;          ///< The text of those that make a compile error; empty if none does.
  bool needs_modules = false;  ///< The code has what CommonJS lacks, such as a top-level `await`.
  bool needs_old_decorators = false;
  bool lacks_types = false;  ///< An error may follow from the `any` of Node or a library.
  std::string broken_tests;  ///< The first error of syntax in a trusted file, if there is one.
};

/// What tsc cannot know of a project.
struct Surroundings {
  using Question = std::function<bool(std::string_view)>;
  Question is_trusted_file = [](std::string_view) { return false; };
  Question is_unused_file = [](std::string_view) { return false; };
  Question is_installed_package = [](std::string_view) { return false; };
};

/// Reads the output of `tsc --pretty false`.
///
/// Programs are first compiled without declarations of Node, so that a file's own can never clash
/// with ours. The complaints that follow from that alone are dropped: the globals and modules of
/// Node, jest and libraries are unknown, and so some things are implicitly `any`.
Diagnostics read_diagnostics(std::string_view output, const Surroundings& surroundings = {});

}  // namespace proctor::node
