#pragma once

#include <deque>
#include <memory>
#include <mutex>

namespace proctor::review {

/// The latest few results of slow work, for any number of threads.
template <typename Key, typename Item>
class Recent {
 public:
  explicit Recent(std::size_t capacity) : capacity_(capacity) {}

  /// `make` runs without the lock, so two threads may both call it for one key.
  template <typename Make>
  std::shared_ptr<const Item> get(const Key& key, const Make& make) {
    std::unique_lock lock(mutex_);
    for (const auto& [known, item] : items_) {
      if (known == key) return item;
    }
    lock.unlock();
    std::shared_ptr<const Item> item = make();
    lock.lock();
    if (items_.size() == capacity_) items_.pop_back();
    items_.emplace_front(key, item);
    return item;
  }

 private:
  std::size_t capacity_;
  std::mutex mutex_;
  std::deque<std::pair<Key, std::shared_ptr<const Item>>> items_;
};

}  // namespace proctor::review
