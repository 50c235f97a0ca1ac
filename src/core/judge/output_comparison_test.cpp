#include "core/judge/output_comparison.h"

#include <gtest/gtest.h>

namespace proctor {
namespace {

bool within(std::string_view output, std::string_view answer) {
  return !first_difference(output, answer, 1e-6);
}

TEST(OutputComparison, IgnoresLineEndsAndTrailingSpace) {
  for (const char* output : {"a b\nc", "a b\r\nc\r\n", "a b \t\nc\n\n\n", "a b\rc"}) {
    EXPECT_EQ(first_difference(output, "a b\nc\n", {}), std::nullopt) << output;
  }
  for (const char* output : {"a  b\nc", " a b\nc", "a b c", "a b\n\nc", "A b\nc"}) {
    EXPECT_NE(first_difference(output, "a b\nc\n", {}), std::nullopt) << output;
  }
}

TEST(OutputComparison, NamesTheFirstDifference) {
  EXPECT_EQ(first_difference("1\n3\n", "1\n2\n", {}), "line 2 is '3', not '2'");
  EXPECT_EQ(first_difference("1\n", "1\n2\n", {}), "the output ends before line 2");
  EXPECT_EQ(first_difference("1\n2\n", "1\n", {}), "the output goes on past line 1");
}

TEST(OutputComparison, ToleranceIsAbsoluteOrRelative) {
  EXPECT_TRUE(within("0.0000005", "0.0"));
  EXPECT_TRUE(within("1000000.5", "1e6"));
  EXPECT_TRUE(within("3", "3.0000001"));
  EXPECT_FALSE(within("0.00001", "0.0"));
  for (const char* output : {"nan", "inf", "0x1p0", "1.0x", ""})
    EXPECT_FALSE(within(output, "1.0"));
}

TEST(OutputComparison, AnIntegerAnswerIsExact) {
  EXPECT_FALSE(within("998244351", "998244352"));
  EXPECT_FALSE(within("998244352.5", "998244352"));
  EXPECT_FALSE(within("0.0000001", "0"));
  EXPECT_FALSE(within("9007199254740992", "9007199254740993"));
  EXPECT_FALSE(within("-1000000000000000000001.0", "-1000000000000000000000"));
  EXPECT_TRUE(within("-1000000000000000000000.00", "-1000000000000000000000"));
  EXPECT_TRUE(within("3.000000", "3"));
  EXPECT_TRUE(within("-0.0", "0"));
  EXPECT_TRUE(within("1e6", "1000000"));
}

TEST(OutputComparison, KattisComparesWordsInAnyCase) {
  EXPECT_EQ(first_different_word(" YES\n\n1  2", "yes 1\n2\n", {}), std::nullopt);
  EXPECT_EQ(first_different_word("0.5000001", "0.5", 1e-6), std::nullopt);
  EXPECT_EQ(first_different_word("1 3", "1 2", {}), "word 2 is '3', not '2'");
  EXPECT_EQ(first_different_word("1", "1 2", {}), "the output ends before word 2");
  EXPECT_EQ(first_different_word("1 2", "1", {}), "the output goes on past word 1");
}

}  // namespace
}  // namespace proctor
