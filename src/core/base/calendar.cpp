#include "core/base/calendar.h"

#include <array>
#include <cmath>
#include <ctime>

#include "core/base/text.h"

namespace proctor::calendar {

Time now() {
  using namespace std::chrono;
  return duration_cast<std::chrono::milliseconds>(system_clock::now().time_since_epoch()).count();
}

Time milliseconds(Seconds span) { return std::llround(span.count() * second); }

std::string to_iso(Time time) {
  const std::time_t seconds = time / second;
  std::tm date{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%T.", ::gmtime_r(&seconds, &date));
  return cat(text.data(), cat(second + time % second).substr(1), 'Z');
}

std::string iso_now() { return to_iso(now()); }

std::optional<Time> from_iso(std::string_view text, Time into_the_day) {
  const std::string whole(text);
  std::tm date{};
  const char* rest = ::strptime(whole.c_str(), "%Y-%m-%d", &date);
  if (rest == nullptr) return std::nullopt;
  if (*rest == '\0') return ::timegm(&date) * second + into_the_day;
  if (!contains("Tt ", {rest, 1})) return std::nullopt;
  rest = ::strptime(rest + 1, "%H:%M", &date);
  if (rest != nullptr && *rest == ':') rest = ::strptime(rest, ":%S", &date);
  if (rest == nullptr) return std::nullopt;
  Time time = ::timegm(&date) * second;
  if (*rest == '.') {
    ++rest;
    for (Time unit = 100; *rest >= '0' && *rest <= '9'; unit /= 10) time += (*rest++ - '0') * unit;
  }
  std::string zone = rest;
  if (zone.empty()) return time;
  // A plus that was not encoded arrives as a space.
  if (zone[0] == ' ') zone[0] = '+';
  rest = ::strptime(zone.c_str(), "%z", &date);
  if (rest == nullptr || *rest != '\0') return std::nullopt;
  return time - date.tm_gmtoff * second;
}

}  // namespace proctor::calendar
