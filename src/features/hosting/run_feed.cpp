#include "features/hosting/run_feed.h"

namespace proctor::hosting {
namespace {

// A watcher that is this far behind misses live output, but no step.
constexpr Bytes largest_lag = 16_MiB;

}  // namespace

void RunFeed::publish(const Value& event) {
  const std::lock_guard lock(mutex_);
  const std::string& type = event["type"].text();
  if (type == "output") {
    output_ += event["data"].text();
  } else if (type != "status") {
    command_ = type == "exec" ? event : Value();
    output_.clear();
  }
  std::erase_if(watchers_, [](const auto& watcher) { return watcher.expired(); });
  if (watchers_.empty()) return;
  const std::string text = as_event(event);
  for (const auto& weak : watchers_) {
    const std::shared_ptr<Watcher> watcher = weak.lock();
    if (!watcher || watcher->done) continue;
    if (type != "output" || watcher->pending.size() < largest_lag.count) watcher->pending += text;
    watcher->done = type == "done";
  }
  published_.notify_all();
}

EventSource RunFeed::subscribe(std::string backlog) {
  const std::lock_guard lock(mutex_);
  if (!command_.is_null()) backlog += as_event(command_);
  if (!output_.empty()) {
    backlog += as_event(Value::Map{{"type", "output"}, {"stream", "stdout"}, {"data", output_}});
  }
  const auto watcher = std::make_shared<Watcher>(Watcher{std::move(backlog)});
  watchers_.push_back(watcher);
  return [this, watcher](std::string& into, Seconds patience) {
    std::unique_lock waiting(mutex_);
    published_.wait_for(waiting, patience, [&] { return !watcher->pending.empty(); });
    into += std::exchange(watcher->pending, "");
    return !watcher->done;
  };
}

}  // namespace proctor::hosting
