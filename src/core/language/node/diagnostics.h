#pragma once

#include <string>
#include <string_view>

namespace proctor::ts {

struct Diagnostics {
  int reported = 0;    ///< All that tsc reported.
  std::string errors;  ///< The text of those that make a compile error; empty if none does.
};

/// Reads the output of `tsc --pretty false`.
///
/// Programs are compiled without declarations of Node, so that a file's own can never clash with
/// ours. The complaints that follow from that alone are dropped: Node's globals and modules are
/// unknown, and so some things are implicitly `any`.
Diagnostics read_diagnostics(std::string_view output);

}  // namespace proctor::ts
