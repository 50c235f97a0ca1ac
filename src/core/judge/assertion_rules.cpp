#include "core/judge/assertion_rules.h"

#include <cmath>
#include <utility>

#include "core/base/text.h"
#include "core/value/collections.h"

namespace proctor {
namespace {

// abs(got - expected)
std::optional<double> distance(const Value& got, double expected) {
  if (got.kind() == Value::Kind::complex) {
    return std::hypot(got.at(0).real() - expected, got.at(1).real());
  }
  const auto number = as_float(got);
  return number ? std::optional(std::fabs(*number - expected)) : std::nullopt;
}

Comparison within(double bound, bool inclusive) {
  return [=](const Value& got, const Value& expected) {
    const auto gap = distance(got, expected.real());
    return gap && (inclusive ? *gap <= bound : *gap < bound);
  };
}

Comparison is_close(double relative, double absolute) {
  return [=](const Value& got, const Value& expected) {
    const auto number = as_float(got);
    const double target = expected.real();
    if (!number || std::isinf(*number) || std::isinf(target)) return number == target;
    const double gap = std::fabs(*number - target);
    return gap <= absolute || gap <= relative * std::max(std::fabs(*number), std::fabs(target));
  };
}

bool same_truth(const Value& got, const Value& expected) {
  return truthy(got) == expected.boolean();
}

bool same_constant(const Value& got, const Value& expected) {
  return got.kind() == expected.kind() && equal(got, expected);
}

bool same_items(const Value& got, const Value& expected) {
  auto items = members(got);
  return items && equal(Value(std::move(*items), expected.kind()), expected);
}

}  // namespace

std::optional<double> as_float(const Value& value) {
  if (value.kind() == Value::Kind::boolean) return value.boolean() ? 1 : 0;
  if (!value.is_number()) return std::nullopt;
  const double number = value.real();
  if (value.kind() == Value::Kind::big_integer && std::isinf(number)) return std::nullopt;
  return number;
}

Comparison assertion_rule(std::string_view rule, const Value::List& parameters) {
  if (rule == "equal") return compare_by({});
  if (rule == "truth") return same_truth;
  if (rule == "is") return same_constant;
  if (rule == "same_set") return same_members;
  if (rule == "same_items") return same_items;
  if (rule == "less_than") return within(parameters.at(0).real(), false);
  if (rule == "at_most") return within(parameters.at(0).real(), true);
  if (rule == "is_close") return is_close(parameters.at(0).real(), parameters.at(1).real());
  throw JudgeError(cat("no rule for assertions is called ", rule));
}

CallTests::Call literal_call(std::string name, const Value& call) {
  return {.name = std::move(name),
          .function = call.at(1).text(),
          .arguments = call.at(2).items(),
          .keywords = call.at(3).texts(),
          .expected = call.at(5),
          .comparison = assertion_rule(call.at(4).text(), call.at(6).items())};
}

}  // namespace proctor
