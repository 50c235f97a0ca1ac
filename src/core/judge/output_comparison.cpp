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
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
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

bool words_match(std::string_view got, std::string_view wanted, double tolerance) {
  while (!got.empty() || !wanted.empty()) {
    const std::string_view got_word = take_word(got);
    const std::string_view wanted_word = take_word(wanted);
    if (got_word == wanted_word) continue;
    const std::optional<double> number = finite_number(got_word);
    const std::optional<double> target = finite_number(wanted_word);
    if (!number || !target ||
        std::fabs(*number - *target) > tolerance * std::max(1.0, std::fabs(*target))) {
      return false;
    }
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

}  // namespace proctor
