#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "features/hosting/event_stream.h"

namespace proctor::hosting {

/// Hands a run's live events to the streams that watch it.
class RunFeed {
 public:
  /// An event of type `done` ends every stream.
  void publish(const Value& event);

  /// Gives `backlog`, the command that is under way, and then what is published from now on.
  /// The source must not outlive the feed.
  EventSource subscribe(std::string backlog);

 private:
  struct Watcher {
    std::string pending;
    bool done = false;
  };

  std::mutex mutex_;
  std::condition_variable published_;
  std::vector<std::weak_ptr<Watcher>> watchers_;
  Value command_;
  std::string output_;
};

}  // namespace proctor::hosting
