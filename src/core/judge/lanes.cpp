#include "core/judge/lanes.h"

#include "core/base/cache.h"
#include "core/base/text.h"

namespace proctor {

using sandbox::Isolation;

Judge::Lanes::Lanes(JudgeOptions options)
    : options_(std::move(options)),
      isolation_(options_.isolation.value_or(Isolation::namespaces)) {}

const Toolchain& Judge::Lanes::toolchain(const Language& language) {
  const std::lock_guard lock(toolchain_mutex_);
  std::unique_ptr<Toolchain>& toolchain = toolchains_[&language];
  if (!toolchain) toolchain = language.find_toolchain(options_.toolchains);
  return *toolchain;
}

std::string Judge::Lanes::why_not_namespaces() {
  const std::lock_guard lock(mutex_);
  return why_not_namespaces_;
}

std::unique_ptr<Lane> Judge::Lanes::take() {
  const std::lock_guard lock(mutex_);
  if (!idle_.empty()) {
    std::unique_ptr<Lane> lane = std::move(idle_.back());
    idle_.pop_back();
    return lane;
  }
  RuntimeOptions options{.box = {.isolation = isolation_, .hidden = options_.hidden},
                         .batch = options_.batch};
  options.box.hidden.push_back(cache::folder());
  return std::make_unique<Lane>(
      [this](const Language& language) -> const Toolchain& { return toolchain(language); },
      std::move(options));
}

void Judge::Lanes::give_back(std::unique_ptr<Lane> lane) {
  const std::lock_guard lock(mutex_);
  if (lane->isolation() != isolation_) return;
  isolation_proven_ = true;
  idle_.push_back(std::move(lane));
}

void Judge::Lanes::step_down(Isolation failed, const std::string& cause) {
  const std::lock_guard lock(mutex_);
  // A tier that has worked is never given up: running out of namespaces must not weaken a batch.
  if (options_.isolation || (isolation_proven_ && failed == isolation_)) throw JudgeError(cause);
  if (failed != Isolation::namespaces) {
    throw JudgeError(cat("no isolation works here: ", why_not_namespaces_, "; ", cause,
                         ". Allow one of them, or pass --isolation none for code that you trust"));
  }
  why_not_namespaces_ = cause;
  isolation_ = Isolation::landlock;
}

void Judge::Lanes::with_lane(const std::function<void(Lane&)>& work) {
  for (bool retried = false;;) {
    std::unique_ptr<Lane> lane = take();
    try {
      work(*lane);
      return give_back(std::move(lane));
    } catch (const sandbox::IsolationUnavailable& error) {
      step_down(lane->isolation(), error.what());
    } catch (const MissingToolchain&) {
      throw;
    } catch (const JudgeError&) {
      if (std::exchange(retried, true)) throw;
    }
  }
}

}  // namespace proctor
