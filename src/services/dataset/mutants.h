#pragma once

#include <string>
#include <vector>

#include "core/judge/judge.h"

namespace proctor {

/// A Python program with one small change: an operator, a constant, a call.
struct Mutant {
  std::string source;
  std::size_t line;
  std::string before, after;  ///< That line.
};

/// At most `limit`, spread over the source, and the same on every call. Each compiles. The first
/// `fixed_lines` are left alone.
std::vector<Mutant> mutants_of(Judge& judge, const std::string& source, std::size_t fixed_lines,
                               std::size_t limit);

}  // namespace proctor
