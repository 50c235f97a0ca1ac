#include "core/judge/output_comparison.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/base/text.h"
#include "core/value/repr.h"

namespace proctor {
namespace {

std::string_view take_line(std::string_view& text) {
  const auto* end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  return trim_end(line);
}

std::string_view take_word(std::string_view& line) {
  line = trim(line);
  const std::string_view word = line.substr(0, line.find_first_of(" \t\r\n\v\f"));
  line.remove_prefix(word.size());
  return word;
}

std::optional<double> finite_number(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  if (error != std::errc() || end != word.end() || !std::isfinite(number)) return std::nullopt;
  return number;
}

bool is_integer(std::string_view word) {
  if (word.starts_with('-') || word.starts_with('+')) word.remove_prefix(1);
  return !word.empty() && word.find_first_not_of("0123456789") == std::string_view::npos;
}

// "12.00" gives "12".
std::string_view without_zero_fraction(std::string_view word) {
  const std::size_t last = word.find_last_not_of('0');
  return last != std::string_view::npos && word[last] == '.' ? word.substr(0, last) : word;
}

bool is_close(std::string_view got, std::string_view wanted, double tolerance) {
  constexpr double exact_in_double = 0x1p53;
  if (is_integer(wanted) && without_zero_fraction(got) == wanted) return true;
  const std::optional<double> number = finite_number(got);
  const std::optional<double> target = finite_number(wanted);
  if (!number || !target) return false;
  if (is_integer(wanted)) return *number == *target && std::fabs(*target) < exact_in_double;
  return std::fabs(*number - *target) <= tolerance * std::max(1.0, std::fabs(*target));
}

bool words_match(std::string_view got, std::string_view wanted, double tolerance) {
  while (!got.empty() || !wanted.empty()) {
    const std::string_view got_word = take_word(got);
    const std::string_view wanted_word = take_word(wanted);
    if (got_word != wanted_word && !is_close(got_word, wanted_word, tolerance)) return false;
  }
  return true;
}

std::string quoted(std::string_view line) { return repr(line.substr(0, 200), 100); }

}  // namespace

std::optional<std::string> first_difference(std::string_view output, std::string_view answer,
                                            std::optional<double> tolerance) {
  output = trim_end(output);
  answer = trim_end(answer);
  if (output == answer) return std::nullopt;
  for (std::size_t number = 1; !output.empty() || !answer.empty(); ++number) {
    if (output.empty()) return cat("the output ends before line ", number);
    if (answer.empty()) return cat("the output goes on past line ", number - 1);
    const std::string_view got = take_line(output);
    const std::string_view wanted = take_line(answer);
    if (got != wanted && !(tolerance && words_match(got, wanted, *tolerance))) {
      return cat("line ", number, " is ", quoted(got), ", not ", quoted(wanted));
    }
  }
  return std::nullopt;
}

std::optional<std::string> first_different_word(std::string_view output, std::string_view answer,
                                                std::optional<double> tolerance) {
  for (std::size_t number = 1;; ++number) {
    const std::string_view got = take_word(output);
    const std::string_view wanted = take_word(answer);
    if (got.empty() && wanted.empty()) return std::nullopt;
    if (got.empty()) return cat("the output ends before word ", number);
    if (wanted.empty()) return cat("the output goes on past word ", number - 1);
    if (got != wanted && lower(got) != lower(wanted) &&
        !(tolerance && is_close(got, wanted, *tolerance))) {
      return cat("word ", number, " is ", quoted(got), ", not ", quoted(wanted));
    }
  }
}

}  // namespace proctor
