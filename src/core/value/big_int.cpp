#include "core/value/big_int.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace proctor {
namespace {

constexpr std::uint64_t base = 1U << BigInt::digit_bits;
// The most decimal digits that, times `base`, still fit 64 bits.
constexpr std::size_t chunk_digits = 14;
constexpr std::uint64_t chunk_base = 100'000'000'000'000;

void append_digits(BigInt& number, std::uint64_t rest) {
  for (; rest != 0; rest /= base) number.digits.push_back(static_cast<std::uint16_t>(rest % base));
}

}  // namespace

BigInt BigInt::from_decimal(std::string_view text) {
  BigInt number;
  const bool minus = text.starts_with('-');
  for (std::size_t at = minus ? 1 : 0; at < text.size(); at += chunk_digits) {
    std::uint64_t scale = 1;
    std::uint64_t carry = 0;
    for (const char digit : text.substr(at, chunk_digits)) {
      scale *= 10;
      carry = carry * 10 + static_cast<unsigned>(digit - '0');
    }
    for (std::uint16_t& digit : number.digits) {
      carry += digit * scale;
      digit = static_cast<std::uint16_t>(carry % base);
      carry /= base;
    }
    append_digits(number, carry);
  }
  number.negative = minus && !number.digits.empty();
  return number;
}

BigInt BigInt::from_int64(std::int64_t number) {
  BigInt big{.negative = number < 0};
  const auto pattern = static_cast<std::uint64_t>(number);
  append_digits(big, big.negative ? 0 - pattern : pattern);
  return big;
}

BigInt BigInt::from_double(double number) {
  BigInt big{.negative = number <= -1};
  double rest = std::trunc(std::fabs(number));
  while (rest >= 1) {
    big.digits.push_back(static_cast<std::uint16_t>(std::fmod(rest, base)));
    rest = std::trunc(rest / base);
  }
  return big;
}

std::string BigInt::to_decimal() const {
  std::string text;
  std::vector<std::uint16_t> rest = digits;
  while (!rest.empty()) {
    std::uint64_t remainder = 0;
    for (auto digit = rest.rbegin(); digit != rest.rend(); ++digit) {
      remainder = remainder * base + *digit;
      *digit = static_cast<std::uint16_t>(remainder / chunk_base);
      remainder %= chunk_base;
    }
    while (!rest.empty() && rest.back() == 0) rest.pop_back();
    for (std::size_t count = 0; count < chunk_digits && (remainder != 0 || !rest.empty());
         ++count, remainder /= 10) {
      text += static_cast<char>('0' + remainder % 10);
    }
  }
  if (text.empty()) text = "0";
  if (negative) text += '-';
  std::reverse(text.begin(), text.end());
  return text;
}

double BigInt::to_double() const {
  long double sum = 0;
  for (auto digit = digits.rbegin(); digit != digits.rend() && std::isfinite(sum); ++digit) {
    sum = sum * base + *digit;
  }
  return static_cast<double>(negative ? -sum : sum);
}

std::optional<std::int64_t> BigInt::to_int64() const {
  if (bits() > 64) return std::nullopt;
  std::uint64_t size = 0;
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) size = size * base + *digit;
  if (size > static_cast<std::uint64_t>(INT64_MAX) + (negative ? 1 : 0)) return std::nullopt;
  return static_cast<std::int64_t>(negative ? 0 - size : size);
}

std::size_t BigInt::bits() const {
  return digits.empty() ? 0 : (digits.size() - 1) * digit_bits + std::bit_width(digits.back());
}

}  // namespace proctor
