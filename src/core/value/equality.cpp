#include "core/value/equality.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <unordered_map>

namespace proctor {
namespace {

using Kind = Value::Kind;

bool is_numeric(const Value& value) {
  return value.is_number() || value.kind() == Kind::boolean || value.kind() == Kind::complex;
}

Value real_part(const Value& number) {
  if (number.kind() == Kind::boolean) return static_cast<int>(number.boolean());
  return number.kind() == Kind::complex ? number.at(0) : number;
}

Value imaginary_part(const Value& number) {
  return number.kind() == Kind::complex ? number.at(1) : Value(0);
}

// Exact, as in Python: 2**53 + 1 is not equal to the nearest float.
bool same_number(const Value& left, const Value& right) {
  if (left.kind() == right.kind()) {
    if (left.kind() == Kind::integer) return left.integer() == right.integer();
    if (left.kind() == Kind::real) return left.real() == right.real();
    return left.big_integer() == right.big_integer();
  }
  if (right.kind() == Kind::real) return same_number(right, left);
  if (left.kind() != Kind::real) return false;
  const double real = left.real();
  return std::isfinite(real) && real == std::trunc(real) &&
         same_number(BigInt::from_double(real), right);
}

bool near(const Value& got, const Value& expected, const Equality& rule) {
  if (same_number(got, expected)) return true;
  if (rule.absolute_tolerance == 0 && rule.relative_tolerance == 0) return false;
  const double target = expected.real();
  const double relative = rule.relative_tolerance * std::fabs(target);
  const double allowed = rule.either_tolerance ? std::max(rule.absolute_tolerance, relative)
                                               : rule.absolute_tolerance + relative;
  return std::isfinite(target) && std::fabs(got.real() - target) <= allowed;
}

// Equal for values that are equal without a tolerance.
std::size_t hash(const Value& value) {
  if (is_numeric(value)) return std::hash<double>()(real_part(value).real());
  if (value.is_string() || value.kind() == Kind::bytes) {
    return std::hash<std::string>()(value.text());
  }
  std::size_t sum = 0;
  if (value.is_sequence() || value.is_set()) {
    for (const Value& item : value.items()) sum = sum * (value.is_set() ? 1 : 31) + hash(item);
  }
  return sum;
}

// Pairs each element of `got` with an element of `expected` of its own, so repeats gain nothing.
template <typename Element, typename Key, typename Match>
bool pair_off(const std::vector<Element>& got, const std::vector<Element>& expected, Key key,
              Match match) {
  if (got.size() != expected.size()) return false;
  std::unordered_multimap<std::size_t, const Element*> unpaired;
  for (const Element& element : expected) unpaired.emplace(hash(key(element)), &element);
  return std::all_of(got.begin(), got.end(), [&](const Element& element) {
    const auto [first, last] = unpaired.equal_range(hash(key(element)));
    const auto partner =
        std::find_if(first, last, [&](const auto& entry) { return match(element, *entry.second); });
    if (partner == last) return false;
    unpaired.erase(partner);
    return true;
  });
}

}  // namespace

bool equal(const Value& got, const Value& expected, const Equality& rule) {
  if (got.is_number() && expected.is_number()) return near(got, expected, rule);
  if (is_numeric(got) && is_numeric(expected)) {
    if (got.kind() == Kind::boolean && expected.kind() == Kind::boolean) {
      return got.boolean() == expected.boolean();
    }
    const bool boolean = got.kind() == Kind::boolean || expected.kind() == Kind::boolean;
    return (rule.booleans_are_numbers || !boolean) &&
           near(real_part(got), real_part(expected), rule) &&
           near(imaginary_part(got), imaginary_part(expected), rule);
  }
  if (got.is_sequence() && expected.is_sequence()) {
    return (rule.tuples_are_lists || got.kind() == expected.kind()) &&
           std::equal(got.items().begin(), got.items().end(), expected.items().begin(),
                      expected.items().end(),
                      [&](const Value& a, const Value& b) { return equal(a, b, rule); });
  }
  const Equality exact{rule.tuples_are_lists, rule.booleans_are_numbers};
  if (got.is_set() && expected.is_set()) {
    return pair_off(got.items(), expected.items(), std::identity(),
                    [&](const Value& a, const Value& b) { return equal(a, b, exact); });
  }
  if (got.kind() != expected.kind() || got.kind() == Kind::opaque) return false;
  if (got.is_map()) {
    return pair_off(
        got.entries(), expected.entries(), [](const auto& entry) { return entry.first; },
        [&](const auto& a, const auto& b) {
          return equal(a.first, b.first, exact) && equal(a.second, b.second, rule);
        });
  }
  return got.is_null() || got.text() == expected.text();
}

bool truthy(const Value& value) {
  if (is_numeric(value)) return real_part(value).real() != 0 || imaginary_part(value).real() != 0;
  if (value.is_sequence() || value.is_set()) return !value.items().empty();
  if (value.is_map()) return !value.entries().empty();
  return value.kind() == Kind::opaque || (!value.is_null() && !value.text().empty());
}

bool holds(const Value& value, Kind kind) {
  if (value.kind() == kind) return true;
  if (value.is_map()) {
    return std::any_of(value.entries().begin(), value.entries().end(), [&](const auto& entry) {
      return holds(entry.first, kind) || holds(entry.second, kind);
    });
  }
  return (value.is_sequence() || value.is_set()) &&
         std::any_of(value.items().begin(), value.items().end(),
                     [&](const Value& item) { return holds(item, kind); });
}

}  // namespace proctor
