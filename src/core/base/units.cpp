#include "core/base/units.h"

#include <array>
#include <charconv>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"

namespace proctor {

Bytes parse_bytes(std::string_view text) {
  const std::string_view size = trim(text);
  double number = 0;
  const auto [rest, error] = std::from_chars(size.begin(), size.end(), number);
  const std::string unit = lower(trim({rest, size.end()}));
  int shift = unit.empty() || unit == "b" ? 0 : -1;
  int power = 0;
  for (const char* prefix : {"k", "m", "g", "t"}) {
    power += 10;
    if (unit == prefix || unit == cat(prefix, "b") || unit == cat(prefix, "ib")) shift = power;
  }
  const double count = std::ldexp(number, shift);
  if (error != std::errc() || shift < 0 || !(count >= 1 && count < 0x1p60)) {
    throw InputError(cat("'", text, "' is not a size: write it as 512M or 2G"));
  }
  return {static_cast<std::uint64_t>(count)};
}

std::string to_string(Bytes bytes) {
  constexpr std::array units = {"bytes", "KiB", "MiB", "GiB", "TiB"};
  auto size = static_cast<double>(bytes.count);
  std::size_t unit = 0;
  for (; size >= 1024 && unit + 1 < units.size(); ++unit) size /= 1024;
  return cat(std::round(size * 10) / 10, " ", units[unit]);
}

std::string to_string(Seconds time) { return cat(std::round(time.count() * 1000) / 1000, " s"); }

}  // namespace proctor
