#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/judge/tests.h"
#include "core/value/fields.h"

namespace proctor::request {

/// A checker and an interactor as they were given, by flags or by a request.
struct JurySource {
  std::optional<File> checker, interactor;
  std::optional<CheckerStyle> style;
  std::vector<File> files;
  std::vector<std::string> arguments;

  /// From the fields `checker`, `interactor` and their kin. Throws InputError.
  static JurySource of_request(const FieldReader& fields);

  /// Reads the program, and the headers that it includes from its own folder, the one above, or
  /// `support`. Throws InputError.
  File read(const std::string& path, std::string_view role, const std::vector<File>& support);

  /// Adds what bears on a verdict, for the tests' hash.
  void describe(Value::Map& settings) const;

  /// Throws InputError for parts that do not go together.
  void apply_to(IoTests& tests) &&;
};

}  // namespace proctor::request
