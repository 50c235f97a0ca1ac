#include "services/dataset/formats/evalplus_rules.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.h"
#include "core/judge/assertion_rules.h"
#include "core/value/collections.h"
#include "core/value/repr.h"
#include "services/dataset/formats/formats.h"

namespace proctor {
namespace {

using Kind = Value::Kind;
using Special = EvalPlusRules::Special;

constexpr double float_tolerance = 1e-6;
constexpr double relative_tolerance = 1e-7;

struct Rule {
  std::string_view data_set, function;
  Special special;
};

// The format's rules for problems with more than one right answer, by data set and entry point.
constexpr auto rules = std::to_array<Rule>({
    {"mbpp", "similar_elements", Special::as_sets},
    {"mbpp", "find_char_long", Special::as_sets},
    {"mbpp", "common_in_nested_lists", Special::as_sets},
    {"mbpp", "extract_singly", Special::as_sets},
    {"mbpp", "larg_nnum", Special::as_sets},
    {"mbpp", "intersection_array", Special::as_sets},
    {"mbpp", "find_dissimilar", Special::as_sets},
    {"mbpp", "Diff", Special::as_sets},
    {"mbpp", "check_str", Special::not_none},
    {"mbpp", "text_match_three", Special::not_none},
    {"mbpp", "text_starta_endb", Special::not_none},
    {"mbpp", "are_equivalent", Special::anything},
    {"mbpp", "sum_div", Special::or_zero},
    {"mbpp", "surface_Area", Special::or_pyramid},
    {"mbpp", "digit_distance_nums", Special::or_padded},
    {"humaneval", "find_zero", Special::root},
});

bool is_floats(const Value& value) {
  const auto is_float = [](const Value& item) { return item.kind() == Kind::real; };
  return is_float(value) || (value.is_sequence() && !value.items().empty() &&
                             std::ranges::all_of(value.items(), is_float));
}

// Reads a value as numpy would read an array. False for one that is ragged or not of numbers.
bool flatten(const Value& value, std::size_t depth, std::vector<std::ptrdiff_t>& shape,
             std::vector<std::array<double, 2>>& numbers) {
  const std::ptrdiff_t size = value.is_sequence() ? std::ssize(value.items()) : -1;
  if (depth == shape.size()) shape.push_back(size);
  if (shape[depth] != size) return false;
  if (value.is_sequence()) {
    return std::ranges::all_of(
        value.items(), [&](const Value& item) { return flatten(item, depth + 1, shape, numbers); });
  }
  if (value.kind() == Kind::complex) {
    numbers.push_back({value.at(0).real(), value.at(1).real()});
    return true;
  }
  const auto number = as_float(value);
  if (number) numbers.push_back({*number, 0});
  return number && value.kind() != Kind::big_integer;
}

bool all_close(const Value& got, const Value& expected, double tolerance) {
  std::vector<std::ptrdiff_t> shape;
  std::vector<std::array<double, 2>> wanted, given;
  if (!flatten(expected, 0, shape, wanted) || !flatten(got, 0, shape, given)) return false;
  return std::ranges::equal(given, wanted, [&](const auto& a, const auto& b) {
    const double size = std::hypot(b[0], b[1]);
    return a == b || (std::isfinite(size) && std::hypot(a[0] - b[0], a[1] - b[1]) <=
                                                 tolerance + relative_tolerance * size);
  });
}

bool near(const Value& got, const Value& expected, double tolerance) {
  return tolerance != 0 && got.kind() == expected.kind() && all_close(got, expected, tolerance);
}

// The area of a square pyramid, reading the height as upright rather than along a face.
std::optional<Value> pyramid_area(const Value::List& arguments) {
  if (arguments.size() != 2) return std::nullopt;
  const auto edge = as_float(arguments[0]), height = as_float(arguments[1]);
  if (!edge || !height) return std::nullopt;
  const double slant = std::sqrt(*edge * *edge / 4 + *height * *height);
  return std::nearbyint(*edge * *edge + 2 * (*edge * slant));
}

// The sum of the differences between digits, with the shorter number padded by zeros.
std::optional<Value> padded_digit_distance(const Value::List& arguments) {
  if (arguments.size() != 2) return std::nullopt;
  std::string left = repr(arguments[0]), right = repr(arguments[1]);
  if ((left + right).find_first_not_of("0123456789") != std::string::npos) return std::nullopt;
  const std::size_t width = std::max(left.size(), right.size());
  left.insert(0, width - left.size(), '0');
  right.insert(0, width - right.size(), '0');
  int sum = 0;
  for (std::size_t at = 0; at < width; ++at) sum += std::abs(left[at] - right[at]);
  return sum;
}

Comparison is_root_of(const Value& coefficients, double tolerance) {
  return [=](const Value& got, const Value&) {
    const auto x = as_float(got);
    if (!x || !coefficients.is_sequence()) return false;
    double sum = 0, power = 0;
    for (const Value& coefficient : coefficients.items()) {
      sum += as_float(coefficient).value_or(NAN) * std::pow(*x, power++);
    }
    return std::fabs(sum) <= tolerance;
  };
}

Comparison equal_or(std::optional<Value> other, double tolerance) {
  return [other = std::move(other), tolerance](const Value& got, const Value& expected) {
    return equal(got, expected) || (other && equal(got, *other)) || near(got, expected, tolerance);
  };
}

bool same_presence(const Value& got, const Value& expected) {
  return (got.kind() == Kind::boolean ? got.boolean() : !got.is_null()) == expected.boolean();
}

}  // namespace

EvalPlusRules::EvalPlusRules(const Problem& problem, std::string function, double tolerance,
                             bool as_sets)
    : function_(std::move(function)), tolerance_(tolerance) {
  const std::string id = problem.format == &mbpp_format ? "mbpp" : lower(problem.id);
  for (const Rule& rule : rules) {
    if (id.starts_with(rule.data_set) && rule.function == function_) special_ = rule.special;
  }
  if (as_sets) special_ = Special::as_sets;
}

CallTests::Call EvalPlusRules::call(std::string name, const Value::List& arguments,
                                    const Value& answer) {
  // Once an answer is made of floats, the rest of the group keeps the tolerance.
  if (tolerance_ == 0 && is_floats(answer)) tolerance_ = float_tolerance;
  CallTests::Call call{std::move(name), function_, arguments, {}, answer};
  switch (special_) {
    case Special::none:
      if (tolerance_ == 0) break;
      call.comparison = [tolerance = tolerance_](const Value& got, const Value& expected) {
        return equal(got, expected) || near(got, expected, tolerance);
      };
      break;
    case Special::as_sets:
      call.comparison = [tolerance = tolerance_](const Value& got, const Value& expected) {
        return same_members(got, expected) || near(got, expected, tolerance);
      };
      break;
    case Special::not_none:
      call.expected = answer.kind() == Kind::boolean ? answer.boolean() : !answer.is_null();
      call.comparison = same_presence;
      break;
    case Special::anything:
      call.comparison = nullptr;
      break;
    case Special::or_zero:
      call.comparison = equal_or(0, tolerance_);
      break;
    case Special::or_pyramid:
      call.comparison = equal_or(pyramid_area(arguments), tolerance_);
      break;
    case Special::or_padded:
      call.comparison = equal_or(padded_digit_distance(arguments), tolerance_);
      break;
    case Special::root:
      call.comparison = is_root_of(arguments.empty() ? Value() : arguments.front(), tolerance_);
      break;
  }
  return call;
}

}  // namespace proctor
