#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "core/base/text.h"
#include "core/value/equality.h"
#include "core/value/json.h"
#include "core/value/repr.h"
#include "core/value/wire.h"

namespace proctor {
namespace {

using Kind = Value::Kind;

std::string any_digits() {
  return cat(*rc::gen::element("", "-"), *rc::gen::inRange(1, 10),
             *rc::gen::container<std::string>(rc::gen::inRange('0', ':')));
}

Value any_json(int depth = 3) {
  const int kind = *rc::gen::resize(100, rc::gen::inRange(0, depth == 0 ? 6 : 8));
  if (kind == 0) return {};
  if (kind == 1) return *rc::gen::arbitrary<bool>();
  if (kind == 2) return *rc::gen::arbitrary<std::int64_t>();
  if (kind == 3) return BigInt::from_decimal(any_digits());
  if (kind == 4) return std::ldexp(*rc::gen::arbitrary<double>(), *rc::gen::inRange(-900, 900));
  if (kind == 5) return printable(*rc::gen::arbitrary<std::string>()) + "\n\"\\\1";
  Value::List items;
  Value::Map entries;
  for (int left = *rc::gen::inRange(0, 5); left > 0; --left) {
    entries.emplace_back(cat(left), items.emplace_back(any_json(depth - 1)));
  }
  return kind == 6 ? Value(items) : Value(entries);
}

RC_GTEST_PROP(Values, SurviveTheWireAndJson, ()) {
  const Value value = any_json();
  const std::string bytes = wire::encode(value);
  RC_ASSERT(equal(wire::decode(bytes), value));
  RC_ASSERT(wire::encode(json::parse(json::write(value))) == bytes);
}

RC_GTEST_PROP(Wire, RefusesEveryPrefix, ()) {
  const std::string bytes = wire::encode(any_json());
  const auto size = *rc::gen::inRange<std::size_t>(0, bytes.size());
  RC_ASSERT_THROWS_AS(wire::decode(std::string_view(bytes).substr(0, size)), ValueError);
}

RC_GTEST_PROP(BigInts, KeepTheirDigits, ()) {
  const std::string digits = any_digits();
  RC_ASSERT(BigInt::from_decimal(digits).to_decimal() == digits);
}

TEST(Wire, HoldsItsBounds) {
  const std::string bytes = wire::encode(json::parse("[[1, 2], [3]]"));
  EXPECT_NO_THROW(wire::decode(bytes, {.depth = 2, .items = 5}));
  EXPECT_THROW(wire::decode(bytes, {.depth = 1, .items = 5}), ValueError);
  EXPECT_THROW(wire::decode(bytes, {.depth = 2, .items = 4}), ValueError);
  EXPECT_THROW(wire::decode("[\xFF\xFF\xFF\x7F"), ValueError);
}

TEST(Json, KeepsWhatPythonWrites) {
  const std::string text =
      R"([NaN, -Infinity, -0.0, 1e+22, 18446744073709551617, "\ud800\ud83d\ude00"])";
  EXPECT_EQ(json::write(json::parse(text), json::Dialect::python), text);
  EXPECT_EQ(json::write(json::parse("[NaN]")), R"(["NaN"])");
}

TEST(Json, RefusesWhatIsMalformed) {
  for (const char* text :
       {"", "[1,]", "{'a': 1}", "01", "1.", "\"\n\"", R"("\u12")", "\"\xFF\"", "1 2"}) {
    EXPECT_THROW(json::parse(text), json::SyntaxError) << text;
  }
}

TEST(Equality, IsExactBetweenIntegersAndFloats) {
  EXPECT_TRUE(equal(0x1p70, BigInt::from_decimal("1180591620717411303424")));
  EXPECT_FALSE(equal(0x1p53, 9007199254740993));
  EXPECT_FALSE(equal(std::nan(""), std::nan("")));
  EXPECT_TRUE(equal(-0.0, 0));
  EXPECT_TRUE(equal(Value::complex(1, 0), true));
  EXPECT_FALSE(equal(1, true, {.booleans_are_numbers = false}));
}

TEST(Equality, GainsNothingFromRepeatedKeysOrItems) {
  EXPECT_TRUE(equal({{2.0, true}, Kind::frozen_set}, {{1, 2}, Kind::set}));
  EXPECT_FALSE(equal({{1, 1}, Kind::set}, {{1, 2}, Kind::set}));
  EXPECT_FALSE(equal(json::parse(R"({"a": 1, "a": 1})"), json::parse(R"({"a": 1, "b": 1})")));
  EXPECT_FALSE(equal(Value::opaque("x"), Value::opaque("x")));
}

TEST(Repr, IsPythons) {
  const Value value = Value::Map{{1, Value({"it's"}, Kind::tuple)}, {1e16, Value::bytes("\xFF")}};
  EXPECT_EQ(repr(value), R"({1: ("it's",), 1e+16: b'\xff'})");
  EXPECT_EQ(repr(value, 3), "{1:…");
}

}  // namespace
}  // namespace proctor
