#pragma once

#include <string>
#include <string_view>

#include "core/base/units.h"
#include "core/value/value.h"

// The encoding in which values cross the sandbox's boundary; docs/guest-protocol.md has the tags.
namespace proctor::wire {

struct Bounds {
  std::size_t depth;
  std::size_t items;
};

/// What a value from a solution may hold. The drivers know the same figures.
constexpr Bounds guest_bounds{.depth = 1000, .items = 8'000'000};
constexpr Bounds trusted_bounds{.depth = 2100, .items = SIZE_MAX};
constexpr Bytes largest_frame = 64_MiB;
constexpr std::size_t header_size = 4;

std::string encode(const Value& value);

/// Safe on hostile bytes: throws ValueError, and takes memory in proportion to the bounds.
Value decode(std::string_view bytes, Bounds bounds = guest_bounds);

/// The encoded value behind a header that gives its length.
std::string frame(const Value& value);

/// The length that a header gives.
std::size_t frame_size(std::string_view header);

}  // namespace proctor::wire
