#include "core/judge/lane_pool.h"

#include <algorithm>
#include <utility>

#include "core/sandbox/cancellation.h"

namespace proctor {
namespace {

constexpr Seconds cancellation_check{0.1};
constexpr std::size_t turns_to_regain_a_lane = 32;
// One user at a time should seldom wait for a compiler to warm up again.
constexpr int last_lane_lasts_longer = 10;

}  // namespace

LanePool::LanePool(std::size_t most, std::optional<Seconds> idle_time)
    : most_(most), idle_time_(idle_time), allowed_(most) {
  if (idle_time_) expirer_ = std::thread([this] { expire(); });
}

LanePool::~LanePool() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  closing_came_.notify_one();
  if (expirer_.joinable()) expirer_.join();
}

void LanePool::wait_for_turn(std::unique_lock<std::mutex>& lock, bool alone) {
  const auto place = waiting_.emplace(waiting_.end());
  const auto leave = [&] {
    waiting_.erase(place);
    if (!waiting_.empty()) waiting_.front().notify_one();
  };
  try {
    while (place != waiting_.begin() || one_is_alone_ || busy_ >= (alone ? 1 : allowed_)) {
      sandbox::CancellationScope::check();
      place->wait_for(lock, cancellation_check);
    }
  } catch (const sandbox::Cancelled&) {
    leave();
    throw;
  }
  leave();
}

LanePool::Turn::Turn(LanePool& pool, bool alone) : pool_(pool) {
  // Before the lock, so that they are torn down after its release.
  std::deque<Idle> dropped;
  std::unique_lock lock(pool.mutex_);
  if (alone) {
    pool.allowed_ = std::clamp<std::size_t>((pool.busy_ + 1) / 2, 1, pool.allowed_);
    pool.turns_since_change_ = 0;
  }
  pool.wait_for_turn(lock, alone);
  ++pool.busy_;
  pool.one_is_alone_ = alone;
  if (alone) dropped.swap(pool.idle_);
  if (pool.idle_.empty()) return;
  lane = std::move(pool.idle_.back().lane);
  pool.idle_.pop_back();
}

LanePool::Turn::~Turn() {
  // Its processes are gone before the next turn begins.
  if (!keeps_lane) lane.reset();
  const std::scoped_lock lock(pool_.mutex_);
  if (lane) pool_.idle_.push_back({std::move(lane), Clock::now()});
  --pool_.busy_;
  pool_.one_is_alone_ = false;
  if (pool_.allowed_ < pool_.most_ && ++pool_.turns_since_change_ == turns_to_regain_a_lane) {
    ++pool_.allowed_;
    pool_.turns_since_change_ = 0;
  }
  if (!pool_.waiting_.empty()) pool_.waiting_.front().notify_one();
}

Judge::Load LanePool::load() const {
  const std::scoped_lock lock(mutex_);
  return {.busy = busy_, .idle = idle_.size(), .waiting = waiting_.size()};
}

void LanePool::expire() {
  std::unique_lock lock(mutex_);
  while (!closing_came_.wait_for(lock, *idle_time_ / 4, [this] { return closing_; })) {
    while (!idle_.empty()) {
      const bool last = idle_.size() + busy_ == 1;
      if (Clock::now() - idle_.front().since < *idle_time_ * (last ? last_lane_lasts_longer : 1))
        break;
      std::unique_ptr<Lane> lane = std::move(idle_.front().lane);
      idle_.pop_front();
      lock.unlock();
      lane.reset();
      lock.lock();
    }
  }
}

}  // namespace proctor
