#include "core/judge/lanes.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <optional>
#include <utility>

#include "core/base/cache.h"
#include "core/base/text.h"
#include "core/sandbox/attempt.h"
#include "core/sandbox/cancellation.h"

namespace proctor {
namespace {

using sandbox::Isolation;

// By its text, which is all of an error that comes over from a keeper.
bool is_shortage(const JudgeError& error) {
  return std::ranges::any_of(std::array{EAGAIN, ENOMEM, ENOSPC, EDQUOT, EMFILE, ENFILE},
                             [&](int code) { return contains(error.what(), std::strerror(code)); });
}

}  // namespace

Judge::Load Judge::load() const { return lanes_->load(); }

Judge::Lanes::Lanes(JudgeOptions options)
    : options_(std::move(options)),
      isolation_(options_.isolation.value_or(Isolation::namespaces)),
      pool_(options_.most_lanes, options_.idle_time) {}

const Toolchain& Judge::Lanes::toolchain(const Language& language) {
  std::unique_lock all(mutex_);
  Found& found = toolchains_[&language];
  all.unlock();
  const std::scoped_lock lock(found.mutex);
  if (!found.toolchain) found.toolchain = language.find_toolchain(options_.toolchains);
  return *found.toolchain;
}

std::string Judge::Lanes::why_not_namespaces() {
  const std::scoped_lock lock(mutex_);
  return why_not_namespaces_;
}

// Sets `isolation` to the tier that it tries.
void Judge::Lanes::attempt(const std::function<void(Lane&)>& work, Isolation& isolation,
                           bool alone) {
  LanePool::Turn turn(pool_, alone);
  std::unique_lock lock(mutex_);
  isolation = isolation_;
  lock.unlock();
  if (!turn.lane || turn.lane->isolation() != isolation) {
    RuntimeOptions options{.box = {.isolation = isolation, .hidden = options_.hidden},
                           .batch = options_.batch};
    options.box.hidden.push_back(cache::folder());
    turn.lane = std::make_unique<Lane>(
        [this](const Language& language) -> const Toolchain& { return toolchain(language); },
        std::move(options));
  }
  const auto pass_on = [&] {
    turn.keeps_lane = true;
    throw;
  };
  try {
    work(*turn.lane);
  } catch (const InputError&) {
    pass_on();
  } catch (const MissingToolchain&) {
    pass_on();
  } catch (const sandbox::Cancelled&) {
    pass_on();
  }
  turn.keeps_lane = true;
  lock.lock();
  isolation_proven_ = isolation_proven_ || isolation == isolation_;
}

// False where the tier has worked before: running out of namespaces must not weaken a batch.
bool Judge::Lanes::step_down(Isolation failed, const std::string& cause) {
  const std::scoped_lock lock(mutex_);
  if (isolation_proven_ && failed == isolation_) return false;
  if (options_.isolation) throw JudgeError(cause);
  if (failed != Isolation::namespaces) {
    throw JudgeError(cat("no isolation works here: ", why_not_namespaces_, "; ", cause,
                         ". Allow one of them, or pass --isolation none for code that you trust"));
  }
  why_not_namespaces_ = cause;
  isolation_ = Isolation::landlock;
  return true;
}

void Judge::Lanes::with_lane(const std::function<void(Lane&)>& work) {
  std::optional<sandbox::RepeatedAttempt> repeated;
  bool alone = false;
  while (true) {
    Isolation tried{};
    try {
      return attempt(work, tried, alone);
    } catch (const MissingToolchain&) {
      throw;
    } catch (const JudgeError& error) {
      const bool unavailable =
          dynamic_cast<const sandbox::IsolationUnavailable*>(&error) != nullptr;
      if (unavailable && step_down(tried, error.what())) continue;
      if (is_shortage(error) && !std::exchange(alone, true)) continue;
      if (repeated) throw;
      repeated.emplace();
    }
  }
}

}  // namespace proctor
