#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace proctor {

/// An integer of any size, to be carried and compared, not computed with.
struct BigInt {
  static constexpr unsigned digit_bits = 15;

  bool negative = false;
  std::vector<std::uint16_t> digits;  ///< Least significant first; the last is not zero.

  /// From an optional minus sign and decimal digits.
  static BigInt from_decimal(std::string_view text);
  static BigInt from_int64(std::int64_t number);
  /// From a finite double, dropping its fraction.
  static BigInt from_double(double number);

  /// Takes quadratic time: check `bits()` first where the size is not trusted.
  std::string to_decimal() const;
  double to_double() const;
  std::optional<std::int64_t> to_int64() const;
  std::size_t bits() const;

  bool operator==(const BigInt&) const = default;
};

}  // namespace proctor
