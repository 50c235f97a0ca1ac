#include "core/base/bounded_cache.h"

#include <gtest/gtest.h>

#include <string>

namespace proctor {
namespace {

auto text(std::size_t size) { return std::make_shared<std::string>(size, 'x'); }

TEST(BoundedCache, DropsWhatWasUsedLongestAgo) {
  BoundedCache<int, std::string> cache(2);
  cache.add(1, text(1));
  cache.add(2, text(2));
  EXPECT_EQ(*cache.get(1, [] { return text(9); }), "x");
  cache.add(3, text(3));
  EXPECT_TRUE(cache.find(1));
  EXPECT_FALSE(cache.find(2));
}

TEST(BoundedCache, CountsWhatAnItemHasGrownTo) {
  BoundedCache<int, std::string> cache(9, Bytes{10}, [](auto& item) { return Bytes{item.size()}; });
  cache.add(1, text(1))->resize(9);
  cache.add(2, text(2));
  EXPECT_FALSE(cache.find(1));
  cache.add(3, text(99));
  EXPECT_TRUE(cache.find(3));
}

}  // namespace
}  // namespace proctor
