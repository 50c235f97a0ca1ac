#include <gtest/gtest.h>

#include <atomic>
#include <cerrno>
#include <functional>
#include <future>
#include <memory>
#include <vector>

#include "core/judge/judge.h"
#include "core/judge/lane.h"
#include "core/sandbox/cancellation.h"
#include "core/sandbox/supervisor.h"

namespace proctor {
namespace {

using sandbox::Isolation;

/// How often the judge tries work that always ends in `fault`, which must come out as an `Error`.
template <typename Error>
int attempts_at(Judge& judge, const std::function<void()>& fault) {
  int attempts = 0;
  EXPECT_THROW(judge.with_lane([&](Lane&) {
    ++attempts;
    fault();
  }),
               Error);
  return attempts;
}

TEST(Lanes, ARefusalOrACancellationIsFinalAndKeepsItsLane) {
  Judge judge({});
  EXPECT_EQ(attempts_at<InputError>(judge, [] { throw InputError("no"); }), 1);
  EXPECT_EQ(judge.load().idle, 1U);
  EXPECT_EQ(attempts_at<sandbox::Cancelled>(judge, [] { throw sandbox::Cancelled(); }), 1);
  EXPECT_EQ(judge.load().idle, 1U);
  EXPECT_EQ(attempts_at<MissingToolchain>(judge, [] { throw MissingToolchain("no", ""); }), 1);
  EXPECT_EQ(judge.load().idle, 1U);
}

TEST(Lanes, AFaultIsTriedAgainOnANewLaneAndAShortageAlsoAlone) {
  Judge judge({});
  EXPECT_EQ(attempts_at<JudgeError>(judge, [] { throw JudgeError("broken"); }), 2);
  EXPECT_EQ(attempts_at<JudgeError>(judge,
                                    [] {
                                      errno = EAGAIN;
                                      throw_errno("fork");
                                    }),
            3);
  EXPECT_EQ(judge.load().idle + judge.load().busy, 0U);
}

TEST(Lanes, TheJudgeStepsDownToLandlockButNeverToNone) {
  Judge judge({});
  std::vector<Isolation> tried;
  EXPECT_THROW(judge.with_lane([&](Lane& lane) {
    tried.push_back(lane.isolation());
    throw sandbox::IsolationUnavailable("blocked");
  }),
               JudgeError);
  EXPECT_EQ(tried, (std::vector{Isolation::namespaces, Isolation::landlock}));
}

TEST(Lanes, ATierThatHasWorkedIsNeverGivenUp) {
  Judge judge({});
  judge.with_lane([](Lane&) {});
  attempts_at<JudgeError>(judge, [] { throw sandbox::IsolationUnavailable("used up"); });
  judge.with_lane([](Lane& lane) { EXPECT_EQ(lane.isolation(), Isolation::namespaces); });
}

TEST(Lanes, AProcessThatACancellationCutOffGivesNoLaterAnswer) {
  sandbox::Box box({.isolation = Isolation::none});
  sandbox::Process compiler(box, {.command = {"/bin/sleep", "60"}});
  {
    const std::atomic<bool> cancelled = true;
    const sandbox::CancellationScope scope(cancelled);
    EXPECT_THROW(sandbox::Supervisor(compiler, Seconds(60)).next(), sandbox::Cancelled);
  }
  EXPECT_THROW(sandbox::Supervisor(compiler, Seconds(60)), JudgeError);
}

struct NoToolchain : Toolchain {
  std::unique_ptr<Runtime> make_runtime(const RuntimeOptions&) const override { return nullptr; }
  ShellTools shell_tools(Bytes) const override { return {}; }
};

TEST(Lanes, FindingOneToolchainStallsNoOther) {
  static std::promise<void> searching, found;
  const Language slow{.find_toolchain = [](const ToolchainOptions&) -> std::unique_ptr<Toolchain> {
    searching.set_value();
    EXPECT_EQ(found.get_future().wait_for(Seconds(30)), std::future_status::ready);
    return std::make_unique<NoToolchain>();
  }};
  const Language quick{.find_toolchain = [](const ToolchainOptions&) -> std::unique_ptr<Toolchain> {
    return std::make_unique<NoToolchain>();
  }};
  Judge judge({});
  const auto search = std::async(std::launch::async, [&] { judge.toolchain(slow); });
  searching.get_future().wait();
  judge.toolchain(quick);
  found.set_value();
  search.wait();
}

}  // namespace
}  // namespace proctor
