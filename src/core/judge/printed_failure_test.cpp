#include "core/judge/printed_failure.h"

#include <gtest/gtest.h>

#include "core/base/text.h"

namespace proctor {
namespace {

TEST(PrintedFailure, IsALineThatAnnouncesOne) {
  for (const char* line : {"FAIL", "[FAIL] add", "add: FAILED", "Failed: expected 0, got 1",
                           "Test 3 failed", "Test 0 failed", "✗ add", "❌ 2 failed"}) {
    EXPECT_EQ(printed_failure(line, cat("ok 1\n  ", line, "\r\n")), line);
  }
}

TEST(PrintedFailure, IsNoCountOfNoneAndNoPartOfAName) {
  for (const char* line :
       {"0 failed", "Failed: 0", "PASSED: 3, FAILED: 0", "❌ Failed: 0", "ok - FAIL below 50",
        "Test 2 failed as expected", "Tests failed: 0", "Failed to withdraw",
        "retries a request that failed", "Test: it is retried if it failed"}) {
    EXPECT_EQ(printed_failure(line, line), std::nullopt) << line;
  }
}

TEST(PrintedFailure, MustBeTheTestsOwnWordAndTheirOnlyWay) {
  EXPECT_EQ(printed_failure("print(grade(1))", "FAIL"), std::nullopt);
  EXPECT_EQ(printed_failure("assert(print(grade(1)) == 'FAIL')", "FAIL"), std::nullopt);
  EXPECT_EQ(printed_failure("try { assert(f()) } catch { print('FAIL') }", "FAIL"), "FAIL");
}

}  // namespace
}  // namespace proctor
