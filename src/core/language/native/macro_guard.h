#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/files.h"

namespace proctor::native {

/// Keeps a solution's macros from rewriting the tests that include it.
///
/// After the `#include`, each macro that the solution defines or undefines is as it was before.
/// Only new names without a small letter stay: constants, and the guards of headers.
class MacroGuard {
 public:
  /// `tests` are the files that will include the solution's.
  MacroGuard(const std::vector<File>& solution, const std::vector<File>& tests);

  /// The text that stands for an `#include` of the solution's file. Macros that the tests never
  /// name last until the `last` such line, as one header may need another's.
  std::string include(std::string_view name, bool last);

  /// Whether the solution works the stack of macros, by which it could undo the guard.
  bool is_defeated() const { return is_defeated_; }

 private:
  std::set<std::string> macros_, named_by_tests_;
  std::string tag_;
  int count_ = 0;
  bool is_defeated_ = false;
};

}  // namespace proctor::native
