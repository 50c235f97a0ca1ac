#pragma once

#include <functional>
#include <string>

#include "services/http/server/router.h"

namespace proctor::hosting {

/// Says when a silent stream needs a sign of life. Some clients give up after five minutes.
class Heartbeat {
 public:
  bool due() {
    if (Clock::now() - last_ < std::chrono::seconds(15)) return false;
    last_ = Clock::now();
    return true;
  }

 private:
  Clock::time_point last_ = Clock::now();
};

/// One server-sent event.
std::string as_event(const Value& event);

/// Appends the events that come within a moment. False once there will be no more.
using EventSource = std::function<bool(std::string& into, Seconds patience)>;

server::Response event_stream(const server::Request& request, EventSource source);

}  // namespace proctor::hosting
