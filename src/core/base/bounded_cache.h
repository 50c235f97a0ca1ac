#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "core/base/units.h"

namespace proctor {

/// The results of slow work that were used last, for any number of threads. The newest item stays
/// even if it alone is past the budget.
template <typename Key, typename Item>
class BoundedCache {
 public:
  using Pointer = std::shared_ptr<Item>;
  /// Asked again at each addition, as an item may grow while it is held.
  using Footprint = std::function<Bytes(const Item&)>;

  explicit BoundedCache(std::size_t most_items, Bytes budget = {}, Footprint footprint = {})
      : most_items_(most_items), budget_(budget), footprint_(std::move(footprint)) {}

  /// Null if it is not held.
  Pointer find(const Key& key) {
    const std::scoped_lock lock(mutex_);
    return touch(key);
  }

  /// Gives the item that is now held: an earlier one under the same key stays.
  Pointer add(const Key& key, Pointer item) {
    const std::scoped_lock lock(mutex_);
    if (Pointer earlier = touch(key)) return earlier;
    recent_.emplace_front(key, item);
    places_[key] = recent_.begin();
    keep_to_bounds();
    return item;
  }

  /// `make` runs without the lock, so two threads may both call it for one key.
  template <typename Make>
  Pointer get(const Key& key, const Make& make) {
    Pointer held = find(key);
    return held ? held : add(key, make());
  }

  void erase(const Key& key) {
    const std::scoped_lock lock(mutex_);
    if (const auto place = places_.extract(key)) recent_.erase(place.mapped());
  }

 private:
  using Recent = std::list<std::pair<Key, Pointer>>;

  Pointer touch(const Key& key) {
    const auto place = places_.find(key);
    if (place == places_.end()) return nullptr;
    recent_.splice(recent_.begin(), recent_, place->second);
    return recent_.front().second;
  }

  void keep_to_bounds() {
    Bytes held;
    std::size_t count = 0;
    for (auto entry = recent_.begin(); entry != recent_.end();) {
      if (footprint_) held.count += footprint_(*entry->second).count;
      ++count;
      if (count > 1 && (count > most_items_ || held > budget_)) {
        places_.erase(entry->first);
        entry = recent_.erase(entry);
      } else {
        ++entry;
      }
    }
  }

  const std::size_t most_items_;
  const Bytes budget_;
  const Footprint footprint_;
  std::mutex mutex_;
  Recent recent_;  ///< The latest first.
  std::map<Key, typename Recent::iterator> places_;
};

}  // namespace proctor
