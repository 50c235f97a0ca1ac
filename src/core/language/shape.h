#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/language/language.h"

// What languages with declared types need in order to write a signature.
namespace proctor {

/// The narrowest type that holds every one of some values.
struct Shape {
  /// Each kind of number holds those before it. `int53` is what a double holds exactly.
  enum class Kind { unknown, int32, int53, int64, big, real, boolean, string, list, map, mixed };

  static Shape of(const Signature::Parameter& parameter);
  /// Leaves out the cases that expect an error.
  static Shape of_result(const Signature& signature);

  Kind kind = Kind::unknown;
  bool nullable = false;
  std::vector<Shape> inner;  ///< One, for the items of a list or the values of a map.
};

/// `name` with underscores for odd characters, before a first digit, and after a reserved word.
/// The drivers look for functions under these spellings. `reserved` is separated by spaces.
std::string identifier(std::string_view name, std::string_view reserved);

}  // namespace proctor
