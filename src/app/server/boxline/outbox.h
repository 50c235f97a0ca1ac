#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "core/base/units.h"
#include "services/http/server/router.h"

namespace proctor::server::boxline {

/// Writes to a stream on a thread of its own, so that a client that does not read holds up no
/// clock.
class Outbox {
 public:
  explicit Outbox(Stream& stream);
  /// Waits until all is sent, or the client is gone.
  ~Outbox();

  /// Never waits. `wait_for_room` is what bounds the unsent bytes.
  void send(std::string_view bytes);
  bool wait_for_room(Seconds patience);
  bool connected();

 private:
  void write_to(Stream& stream);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::string unsent_;
  bool connected_ = true;
  bool closing_ = false;
  std::thread writer_;
};

}  // namespace proctor::server::boxline
