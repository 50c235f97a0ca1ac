#pragma once

#include "core/judge/lane.h"
#include "core/judge/tests.h"

namespace proctor {

/// The user's program that decides whether an output is right: source in one of our languages, or
/// an executable. It reads hostile text, so it has a sandbox too.
class Checker {
 public:
  /// Throws InputError if it does not compile.
  Checker(Lane& lane, const File& file);

  /// Why it rejects the output, or nothing if it accepts.
  std::optional<std::string> objection(const IoTests::Case& test, const std::string& output) const;

 private:
  Program program_;
};

}  // namespace proctor
