#include "services/dataset/answer_rules.h"

#include <gtest/gtest.h>

#include "core/judge/assertion_rules.h"
#include "core/value/json.h"
#include "services/dataset/format.h"
#include "services/dataset/formats/evalplus_rules.h"

namespace proctor {
namespace {

Value tuple(Value::List items) { return {std::move(items), Value::Kind::tuple}; }

auto printed_rule_of(std::string_view row) {
  return std::get<IoTests>(read_problem(json::parse(row)).tests).comparison;
}

TEST(AnswerRules, AppsComparesWordsAndLetsFractionsBeNear) {
  const auto same = apps_rules.printed;
  EXPECT_TRUE(same(" 1  2 \r\n\n3", "1 2\n3\n"));
  EXPECT_TRUE(same("0.3333333333", "0.333333"));
  EXPECT_TRUE(same("1000000.0", "1000000"));
  for (const auto* wrong : {"2 1\n3", "1\n2 3", "1 2", "1 2\n3\n4", ""}) {
    EXPECT_FALSE(same(wrong, "1 2\n3\n")) << wrong;
  }
  EXPECT_FALSE(same("998244351", "998244352"));
  EXPECT_FALSE(same("998244351.0", "998244352"));
  EXPECT_FALSE(same("7", "007"));
  EXPECT_FALSE(same("nan", "0.5"));
  EXPECT_FALSE(same("1e999", "2e999"));
}

TEST(AnswerRules, LiveCodeBenchComparesLinesAndExactNumbers) {
  const auto same = livecodebench_rules.printed;
  EXPECT_TRUE(same("1.5  2e0\n Yes", "1.50 2\nYes"));
  EXPECT_TRUE(same("-0.0", "0"));
  EXPECT_FALSE(same("yes", "Yes"));
  EXPECT_FALSE(same("1\n\n2", "1\n2"));
  EXPECT_FALSE(same("100000000000000000001", "100000000000000000000"));
  EXPECT_FALSE(same("0.33", "0.333"));
}

TEST(AnswerRules, CodeContestsIgnoresCaseAndLines) {
  const auto same = printed_rule_of(R"({"public_tests": {"input": [""], "output": [""]}})");
  EXPECT_TRUE(same("Alice 1\n2", "ALICE\n1 2\n"));
  EXPECT_TRUE(same("2.000001", "2"));
  EXPECT_FALSE(same("2.0001", "2"));
  EXPECT_FALSE(same("9007199254740993", "9007199254740992"));
  EXPECT_FALSE(same("1", "1 2"));
  EXPECT_FALSE(same("1 2", "1"));
}

TEST(AnswerRules, CodeforcesIgnoresTheCaseOfYesAndNoAlone) {
  const auto same = printed_rule_of(R"({"official_tests": [{"input": "", "output": ""}]})");
  EXPECT_TRUE(same("yEs\nno 3", "YES NO\r\n3"));
  EXPECT_FALSE(same("alice", "Alice"));
  EXPECT_FALSE(same("no", "YES"));
  EXPECT_FALSE(same("3.0", "3"));
}

TEST(AnswerRules, AppsUnwrapsAnAnswerAndRestoresItsKeys) {
  const Comparison same = apps_rules.returned({});
  EXPECT_TRUE(same(tuple({1, tuple({2})}), json::parse("[[1, [2]]]")));
  EXPECT_TRUE(same(Value::Map{{2, 1}}, json::parse(R"([{"2": 1}])")));
  EXPECT_FALSE(same(Value::Map{{2, 1}}, json::parse(R"({"02": 1})")));
  EXPECT_FALSE(same(1, json::parse("[1, 2]")));
}

TEST(AnswerRules, LiveCodeBenchTakesOnlyAnOuterTupleForAList) {
  const Comparison same = livecodebench_rules.returned({});
  EXPECT_TRUE(same(tuple({1, 2}), json::parse("[1, 2]")));
  EXPECT_FALSE(same(Value::List{tuple({1})}, json::parse("[[1]]")));
  EXPECT_FALSE(same(1, json::parse("[1]")));
}

TEST(AnswerRules, AssertionsHavePythonsResults) {
  EXPECT_TRUE(assertion_rule("equal", {})(true, 1.0));
  EXPECT_FALSE(assertion_rule("equal", {})(tuple({1}), Value::List{1}));
  EXPECT_FALSE(assertion_rule("is", {})(1, true));
  EXPECT_TRUE(assertion_rule("truth", {})("a", true));
  EXPECT_FALSE(assertion_rule("less_than", {0.5})(1.5, 1));
  EXPECT_TRUE(assertion_rule("at_most", {0.5})(1.5, 1));
  EXPECT_FALSE(assertion_rule("at_most", {0.5})("1", 1));
  EXPECT_TRUE(assertion_rule("is_close", {0.01, 0})(100.5, 100));
}

TEST(AnswerRules, EvalPlusKeepsAToleranceFromItsFirstFloat) {
  EvalPlusRules rules({.id = "HumanEval/900"}, "f", 0, false);
  const auto passes = [&](const Value& got, const Value& answer) {
    return rules.call("case", {}, answer).comparison(got, answer);
  };
  const Value mixed = Value::List{1, 0.5}, near = Value::List{1, 0.5000001};
  EXPECT_FALSE(passes(near, mixed));
  EXPECT_TRUE(passes(0.5000001, 0.5));
  EXPECT_FALSE(passes(0.501, 0.5));
  EXPECT_TRUE(passes(near, mixed));
  EXPECT_FALSE(passes(tuple({1, 0.5000001}), mixed));
}

}  // namespace
}  // namespace proctor
