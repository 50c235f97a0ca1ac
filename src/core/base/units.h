#pragma once

#include <chrono>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace proctor {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

struct Bytes {
  std::uint64_t count = 0;
  auto operator<=>(const Bytes&) const = default;
};

constexpr Bytes operator""_KiB(unsigned long long count) { return {count << 10U}; }
constexpr Bytes operator""_MiB(unsigned long long count) { return {count << 20U}; }

/// Reads "512M", "1.5GiB" or "64kb"; a bare number counts bytes. Throws InputError.
Bytes parse_bytes(std::string_view text);

/// "512 MiB", "1.5 GiB".
std::string to_string(Bytes bytes);

/// "5 s", "0.25 s".
std::string to_string(Seconds time);

}  // namespace proctor
