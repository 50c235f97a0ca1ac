#pragma once

#include <string>
#include <string_view>

#include "core/value/value.h"

// JSON as Python reads and writes it: integers of any size, NaN and lone surrogates are all kept.
namespace proctor::json {

constexpr std::size_t deepest = 1000;
constexpr std::size_t longest_integer = 200'000;  ///< In decimal digits.

class SyntaxError : public ValueError {
 public:
  SyntaxError(const std::string& cause, std::size_t line, std::size_t column)
      : ValueError(cause), line(line), column(column) {}

  /// "cases.json, line 3, column 7: malformed JSON: …", for a text that began on `first_line`.
  std::string located(std::string_view path, std::size_t first_line = 1) const;

  std::size_t line, column;
};

Value parse(std::string_view text);

/// The same for the content of a user's file: throws an InputError with the path and the line.
Value parse_input(std::string_view text, std::string_view path, std::size_t first_line = 1);

enum class Dialect {
  strict,  ///< Any parser reads it: NaN, infinities and integers past 4,300 digits become strings.
  python,  ///< Whatever `parse` read is written back as it was.
};

/// One line of ASCII. Tuples and sets become arrays; other things that JSON lacks become the
/// strings that Python would print.
std::string write(const Value& value, Dialect dialect = Dialect::strict);

}  // namespace proctor::json
