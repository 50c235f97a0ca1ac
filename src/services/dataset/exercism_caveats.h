#pragma once

#include <set>
#include <string>

#include "services/dataset/exercism.h"

namespace proctor {

/// Recognises cases that were written for a person to translate, not for a program to run. It only
/// explains: no verdict depends on it.
class Caveats {
 public:
  explicit Caveats(const Exercise& exercise);

  /// Why the case is not a call and a comparison, or "".
  std::string obstacle(const Exercise::Case& test) const;

 private:
  std::set<std::string> numeric_parameters_;
};

}  // namespace proctor
