#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "core/judge/judge.h"
#include "core/judge/lane.h"

namespace proctor {

/// Bounds how many lanes work at once, and keeps those that are idle until they expire.
class LanePool {
 public:
  LanePool(std::size_t most, std::optional<Seconds> idle_time);
  ~LanePool();

  /// The right to work with one lane.
  class Turn {
   public:
    /// Waits behind those who came earlier. Throws Cancelled. A turn `alone` is for work for which
    /// the machine had no room: no other lane lives beside it, and fewer work for a while after.
    Turn(LanePool& pool, bool alone);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

    /// A warm lane if there was one; the holder may put a new one here.
    std::unique_ptr<Lane> lane;
    bool keeps_lane = false;

   private:
    LanePool& pool_;
  };

  Judge::Load load() const;

 private:
  struct Idle {
    std::unique_ptr<Lane> lane;
    Clock::time_point since;
  };

  void wait_for_turn(std::unique_lock<std::mutex>& lock, bool alone);
  void expire();

  const std::size_t most_;
  const std::optional<Seconds> idle_time_;

  mutable std::mutex mutex_;
  std::condition_variable closing_came_;
  std::list<std::condition_variable> waiting_;
  std::deque<Idle> idle_;  ///< The warmest last.
  std::size_t busy_ = 0;
  std::size_t allowed_;  ///< Below `most_` after a shortage.
  std::size_t turns_since_change_ = 0;
  bool one_is_alone_ = false;
  bool closing_ = false;
  std::thread expirer_;
};

}  // namespace proctor
