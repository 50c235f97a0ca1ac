#include "core/language/shape.h"

#include <algorithm>
#include <cctype>

#include "core/base/text.h"

namespace proctor {
namespace {

using Kind = Shape::Kind;

Kind kind_of(const Value& value) {
  constexpr std::int64_t exact_in_double = std::int64_t{1} << 53U;
  if (value.kind() == Value::Kind::integer) {
    if (std::in_range<std::int32_t>(value.integer())) return Kind::int32;
    const bool exact = -exact_in_double < value.integer() && value.integer() < exact_in_double;
    return exact ? Kind::int53 : Kind::int64;
  }
  if (value.kind() == Value::Kind::big_integer) return Kind::big;
  if (value.kind() == Value::Kind::real) return Kind::real;
  if (value.kind() == Value::Kind::boolean) return Kind::boolean;
  if (value.is_string()) return Kind::string;
  if (value.is_sequence() || value.is_set()) return Kind::list;
  return value.is_map() ? Kind::map : Kind::mixed;
}

void widen(Shape& shape, const Value& value) {
  if (value.is_null()) {
    shape.nullable = true;
    return;
  }
  const Kind kind = kind_of(value);
  const Kind wider = std::max(shape.kind, kind);
  const bool fits = shape.kind == Kind::unknown || shape.kind == kind || wider <= Kind::real;
  shape.kind = fits ? wider : Kind::mixed;
  shape.inner.resize(shape.kind == Kind::list || shape.kind == Kind::map ? 1 : 0);
  if (shape.kind == Kind::list) {
    for (const Value& item : value.items()) widen(shape.inner[0], item);
  } else if (shape.kind == Kind::map) {
    for (const auto& entry : value.entries()) widen(shape.inner[0], entry.second);
  }
}

}  // namespace

Shape Shape::of(const Signature::Parameter& parameter) {
  Shape shape;
  for (const Value& example : parameter.examples) widen(shape, example);
  return shape;
}

Shape Shape::of_result(const Signature& signature) {
  Shape shape;
  for (const Value& result : signature.results) {
    const bool is_error = result.is_map() && result.entries().size() == 1 && result.find("error");
    if (!is_error) widen(shape, result);
  }
  return shape;
}

std::string identifier(std::string_view name, std::string_view reserved) {
  std::string result(name);
  const auto odd = [](unsigned char next) { return next < 0x80 && std::isalnum(next) == 0; };
  std::ranges::replace_if(result, odd, '_');
  if (result.empty() || (result[0] >= '0' && result[0] <= '9')) return '_' + result;
  return std::ranges::count(split(reserved, ' '), result) > 0 ? result + '_' : result;
}

}  // namespace proctor
