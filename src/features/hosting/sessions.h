#pragma once

#include <map>

#include "features/hosting/hosted_session.h"

namespace proctor::hosting {

/// All sessions. A thread stops those whose time is up, and deletes those past retention.
class Sessions {
 public:
  using Handle = std::shared_ptr<HostedSession>;

  /// Sessions that an earlier server left running are marked as stopped.
  explicit Sessions(const Host& host);

  Handle create(StoredObject spec);
  /// Throws 404.
  Handle find(const std::string& id);
  /// One page, by the request's query.
  Value list(const server::Request& request);

  /// Stops them all, since the server is stopping.
  void close();

 private:
  std::vector<Handle> in_memory();
  void watch(const std::stop_token& stop);
  void delete_expired();

  store::Database& database_;
  Sandboxes sandboxes_;
  std::mutex mutex_;
  std::map<std::string, Handle> in_memory_;  ///< Those that are running, or in use.
  std::jthread watcher_;
};

}  // namespace proctor::hosting
