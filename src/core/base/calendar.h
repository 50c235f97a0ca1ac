#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/units.h"

namespace proctor::calendar {

/// Milliseconds since 1970.
using Time = std::int64_t;

constexpr Time second = 1000;
constexpr Time day = second * 60 * 60 * 24;

Time now();
Time milliseconds(Seconds span);

/// "2025-01-31T12:00:00.000Z".
std::string to_iso(Time time);
std::string iso_now();

/// A time without a zone is in UTC. A bare date stands for that much after its midnight.
std::optional<Time> from_iso(std::string_view text, Time into_the_day = 0);

}  // namespace proctor::calendar
