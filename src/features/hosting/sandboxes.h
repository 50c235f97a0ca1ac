#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>

#include "features/hosting/host.h"
#include "services/shell/session.h"

namespace proctor::hosting {

constexpr int most_sessions = 1000;

/// Starts the sandboxes of sessions, and keeps a few new ones ready. A session's id is the name of
/// its workspace.
class Sandboxes {
 public:
  /// One session's place among those that may run at once is held as long as this is.
  using Running = std::shared_ptr<shell::Session>;

  explicit Sandboxes(const Host& host);
  ~Sandboxes();

  std::string folder(const std::string& id) const { return home_ + '/' + id; }

  // Both throw HttpError.
  Running start_new();
  Running start(const std::string& id);

 private:
  using Owned = std::unique_ptr<shell::Session>;

  Owned make(const std::string& id) const;
  Running admit(Owned session);
  void check_room() const;
  void keep_spares(const std::stop_token& stop);

  std::string home_;
  shell::Spec spec_;
  std::atomic<int> running_ = 0;
  std::mutex mutex_;
  std::condition_variable_any wanted_;
  std::deque<Owned> spares_;
  bool refilling_ = false;
  std::jthread thread_;
};

}  // namespace proctor::hosting
