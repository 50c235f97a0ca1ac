#include "core/judge/lane_pool.h"

#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <optional>
#include <thread>
#include <vector>

#include "core/sandbox/cancellation.h"

namespace proctor {
namespace {

using Turn = LanePool::Turn;

void keep_a_lane(Turn& turn) {
  turn.lane = std::make_unique<Lane>(nullptr, RuntimeOptions{});
  turn.keeps_lane = true;
}

template <typename Condition>
bool eventually(Condition condition) {
  for (int tries = 0; tries < 30'000 && !condition(); ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return condition();
}

TEST(LanePool, CallersPastTheLimitGoInTheOrderInWhichTheyCame) {
  LanePool pool(1, {});
  std::vector<std::size_t> order;
  std::vector<std::jthread> callers;
  std::optional<Turn> first(std::in_place, pool, false);
  for (std::size_t caller = 0; caller < 4; ++caller) {
    callers.emplace_back([&, caller] {
      const Turn turn(pool, false);
      EXPECT_EQ(pool.load().busy, 1U);
      order.push_back(caller);
    });
    ASSERT_TRUE(eventually([&] { return pool.load().waiting == caller + 1; }));
  }
  first.reset();
  callers.clear();
  EXPECT_EQ(order, (std::vector<std::size_t>{0, 1, 2, 3}));
}

TEST(LanePool, AWaitingCallerCanBeCancelled) {
  LanePool pool(1, {});
  const Turn first(pool, false);
  const std::atomic<bool> cancelled = true;
  const sandbox::CancellationScope scope(cancelled);
  EXPECT_THROW(Turn(pool, false), sandbox::Cancelled);
  EXPECT_EQ(pool.load().waiting, 0U);
}

TEST(LanePool, ATurnAloneWaitsForTheOthersAndEndsTheirLanes) {
  LanePool pool(8, {});
  std::future<Judge::Load> alone;
  {
    Turn other(pool, false);
    keep_a_lane(other);
    alone = std::async(std::launch::async, [&] {
      const Turn turn(pool, true);
      EXPECT_EQ(turn.lane, nullptr);
      return pool.load();
    });
    ASSERT_TRUE(eventually([&] { return pool.load().waiting == 1; }));
  }
  const Judge::Load load = alone.get();
  EXPECT_EQ(load.busy, 1U);
  EXPECT_EQ(load.idle, 0U);
}

TEST(LanePool, IdleLanesExpire) {
  LanePool pool(2, Seconds(0.005));
  {
    Turn one(pool, false);
    Turn two(pool, false);
    keep_a_lane(one);
    keep_a_lane(two);
  }
  EXPECT_TRUE(eventually([&] { return pool.load().idle == 0; }));
}

}  // namespace
}  // namespace proctor
