#pragma once

#include <optional>
#include <string>

#include "core/judge/tests.h"
#include "services/dataset/exercism.h"

namespace proctor::challenge {

/// A challenge's public or withheld tests, as one file that can be stored and sent.
struct Suite {
  enum class Kind { cases, io, program };

  Kind kind = Kind::cases;
  File file;

  /// Tells the kind from the path and the content. Throws InputError.
  static Suite read(const std::string& path, std::string_view role);
  /// The same for a file in memory.
  static Suite parse(File file, std::string_view role);
  static Suite of_cases(const std::vector<Exercise::Case>& cases);

  /// For data cases, those of `before` fix the order of the arguments, and are not run.
  Tests tests(const Language& language, std::optional<double> tolerance,
              const Suite* before = nullptr) const;

  Exercise exercise() const;  ///< Only of data cases.

  /// `{name, input, expected}` for each case, and `function` for a call; none for a program.
  Value::List examples(const Language& language) const;

  Value pack() const;
  static Suite unpack(const Value& packed);
};

Value pack_files(const std::vector<File>& files);
std::vector<File> unpack_files(const Value& packed);

}  // namespace proctor::challenge
