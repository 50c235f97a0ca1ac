#pragma once

#include <optional>
#include <string_view>

#include "core/judge/tests.h"

// The ways in which data sets compare a result with its answer. Each format names its own.
namespace proctor {

/// Word by word in each line, without blank lines. Against a fraction, a number may be off by
/// 1e-6 + 1e-5 × |answer|; two whole numbers must be written alike.
bool same_words_and_near_numbers(std::string_view output, std::string_view answer);

/// Line by line, without blanks at either end; a line of numbers by their exact values.
bool same_lines_or_decimals(std::string_view output, std::string_view answer);

/// Word by word, wherever the lines break.
bool same_tokens(std::string_view output, std::string_view answer,
                 bool (*same_word)(std::string_view word, std::string_view wanted));

// Of single words.
bool is_whole(std::string_view number);  ///< Written without a point or an exponent.
bool same_decimal(std::string_view word, std::string_view wanted);  ///< Exactly, at any length.
std::optional<double> decimal_value(std::string_view word);

/// Tuples equal lists, and the answer's keys may be integers that JSON made strings.
Comparison equal_as_json(Equality rule);

/// The same, where the answer may be wrapped in a list of one.
Comparison equal_or_wrapped(Equality rule);

/// A returned tuple, but none inside it, equals a list.
Comparison equal_as_list(Equality rule);

/// Undoes what JSON does to a map whose keys are all integers. Any other value stays as it is.
Value with_integer_keys(const Value& value);

/// How a format compares what a program prints, and what a function returns.
struct AnswerRules {
  bool (*printed)(std::string_view output, std::string_view answer);
  Comparison (*returned)(Equality);
  /// Where some answer is a list of another length than one, and so none is wrapped.
  Comparison (*returned_bare)(Equality) = returned;
};

constexpr AnswerRules apps_rules{same_words_and_near_numbers, equal_or_wrapped, equal_as_json};
constexpr AnswerRules livecodebench_rules{same_lines_or_decimals, equal_as_list};

}  // namespace proctor
