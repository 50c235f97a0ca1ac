#include "services/http/retry.h"

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <ctime>
#include <mutex>
#include <random>

#include "core/base/text.h"

namespace proctor::http {
namespace {

constexpr Seconds longest_delay{120};

std::optional<double> number(const std::string& text) {
  double parsed = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), parsed);
  if (error != std::errc() || *end != 0 || !std::isfinite(parsed) || parsed < 0) return {};
  return parsed;
}

bool is_passing(const HttpReply& reply) {
  if (reply.status == 0) return reply.may_recover;
  const std::string advice = reply.header("x-should-retry");
  if (!advice.empty()) return advice == "true";
  // An empty account is reported as a rate limit too.
  if (reply.status == 429) return !contains(reply.body, "insufficient_quota");
  return reply.status == 408 || reply.status == 409 || (reply.status >= 500 && reply.status != 501);
}

}  // namespace

std::optional<Seconds> requested_delay(const HttpReply& reply) {
  if (const auto exact = number(reply.header("retry-after-ms"))) return Seconds(*exact / 1000);
  const std::string after = reply.header("retry-after");
  if (const auto seconds = number(after)) return Seconds(*seconds);
  std::tm date{};
  if (::strptime(after.c_str(), "%a, %d %b %Y %H:%M:%S GMT", &date) == nullptr) return {};
  return Seconds(std::max(0.0, std::difftime(::timegm(&date), std::time(nullptr))));
}

std::optional<Seconds> retry_delay(const HttpReply& reply, int retries) {
  if (!is_passing(reply)) return {};
  if (const auto asked = requested_delay(reply)) {
    return *asked <= longest_delay ? asked : std::nullopt;
  }
  // Spread out, so that clients that failed together do not return together.
  std::random_device source;
  const double share = std::uniform_real_distribution(0.75, 1.0)(source);
  return Seconds(std::ldexp(0.5, std::min(retries, 4)) * share);
}

void sleep_for(Seconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

}  // namespace proctor::http
