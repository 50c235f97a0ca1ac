#include "services/dataset/answer_rules.h"

#include <cmath>
#include <optional>
#include <string>

#include "core/base/text.h"

namespace proctor {
namespace {

constexpr std::string_view blanks = " \t\r\f\v\n";

/// A number as it was written, so that 1.50 equals 1.5 and no two large integers are confused.
struct Decimal {
  bool negative = false;
  std::string digits;  ///< Without zeros at either end.
  std::int64_t exponent = 0;
  bool operator==(const Decimal&) const = default;
};

std::optional<Decimal> as_decimal(std::string_view word) {
  Decimal number{.negative = word.starts_with('-')};
  if (number.negative || word.starts_with('+')) word.remove_prefix(1);
  if (const std::size_t mark = word.find_first_of("eE"); mark != std::string_view::npos) {
    std::string_view power = word.substr(mark + 1);
    if (power.starts_with('+') && !power.starts_with("+-")) power.remove_prefix(1);
    std::int32_t exponent = 0;
    const auto [end, error] = std::from_chars(power.begin(), power.end(), exponent);
    if (error != std::errc() || end != power.end()) return std::nullopt;
    number.exponent = exponent;
    word = word.substr(0, mark);
  }
  number.digits = word;
  if (const std::size_t point = word.find('.'); point != std::string_view::npos) {
    number.digits.erase(point, 1);
    number.exponent -= static_cast<std::int64_t>(word.size() - point - 1);
  }
  if (number.digits.empty() || number.digits.find_first_not_of("0123456789") != std::string::npos) {
    return std::nullopt;
  }
  number.digits.erase(0, number.digits.find_first_not_of('0'));
  if (number.digits.empty()) return Decimal();
  for (; number.digits.back() == '0'; ++number.exponent) number.digits.pop_back();
  return number;
}

bool near_decimal(std::string_view word, std::string_view wanted) {
  // Leading zeros can be the point of an answer, so two whole numbers must be written alike.
  if (word == wanted || (is_whole(word) && is_whole(wanted))) return word == wanted;
  if (same_decimal(word, wanted)) return true;
  const auto got = decimal_value(word), target = decimal_value(wanted);
  if (!got || !target) return false;
  const double gap = std::fabs(*got - *target), size = std::fabs(*target);
  if (is_whole(wanted)) return size < 1e15 && gap <= 1e-6;
  return std::isfinite(size) && gap <= 1e-6 + 1e-5 * size;
}

std::string_view take_until(std::string_view& text, std::size_t end) {
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

std::string_view take_word(std::string_view& line) {
  line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
  return take_until(line, line.find_first_of(blanks));
}

template <bool (*SameWord)(std::string_view, std::string_view), bool SkipBlankLines>
bool same_output(std::string_view output, std::string_view answer) {
  output = trim(output);
  answer = trim(answer);
  while (!output.empty() && !answer.empty()) {
    std::string_view line = trim(take_until(output, output.find('\n')));
    std::string_view wanted = trim(take_until(answer, answer.find('\n')));
    if (line == wanted) line = wanted = {};
    while (!line.empty() || !wanted.empty()) {
      if (!SameWord(take_word(line), take_word(wanted))) return false;
    }
    if (SkipBlankLines) {
      output = trim(output);
      answer = trim(answer);
    }
  }
  return output.empty() && answer.empty();
}

}  // namespace

bool same_words_and_near_numbers(std::string_view output, std::string_view answer) {
  return same_output<near_decimal, true>(output, answer);
}

bool same_lines_or_decimals(std::string_view output, std::string_view answer) {
  return same_output<same_decimal, false>(output, answer);
}

bool same_tokens(std::string_view output, std::string_view answer,
                 bool (*same_word)(std::string_view, std::string_view)) {
  while (true) {
    const std::string_view word = take_word(output), wanted = take_word(answer);
    if (word.empty() || wanted.empty()) return word == wanted;
    if (!same_word(word, wanted)) return false;
  }
}

bool is_whole(std::string_view number) {
  return number.find_first_of(".eE") == std::string_view::npos;
}

bool same_decimal(std::string_view word, std::string_view wanted) {
  // A whole number with leading zeros is a string of digits, such as one of bits.
  if (wanted.size() > 1 && wanted.front() == '0' && is_whole(wanted)) return word == wanted;
  const auto number = as_decimal(word);
  return number && number == as_decimal(wanted);
}

std::optional<double> decimal_value(std::string_view word) {
  if (!as_decimal(word)) return std::nullopt;
  return std::strtod(std::string(word).c_str(), nullptr);
}

Comparison equal_as_json(Equality rule) {
  rule.tuples_are_lists = true;
  return [rule](const Value& got, const Value& expected) {
    return equal(got, expected, rule) || equal(got, with_integer_keys(expected), rule);
  };
}

Comparison equal_or_wrapped(Equality rule) {
  return [matches = equal_as_json(rule)](const Value& got, const Value& expected) {
    return matches(got, expected) ||
           (expected.is_sequence() && expected.items().size() == 1 && matches(got, expected.at(0)));
  };
}

Comparison equal_as_list(Equality rule) {
  return [rule](const Value& got, const Value& expected) {
    return equal(got.is_sequence() ? Value(got.items()) : got, expected, rule);
  };
}

Value with_integer_keys(const Value& value) {
  if (!value.is_map()) return value;
  Value::Map entries = value.entries();
  for (auto& [key, item] : entries) {
    if (!key.is_string()) return value;
    const std::string& text = key.text();
    std::int64_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    if (cat(number) != text) return value;
    key = number;
  }
  return entries;
}

}  // namespace proctor
