#pragma once

#include <map>
#include <mutex>
#include <string>

#include "core/base/calendar.h"

namespace proctor::server::openenv {

/// A browser cannot send the API key on a WebSocket, so it trades the key for a ticket first.
/// A ticket opens one socket, within a minute.
class Tickets {
 public:
  std::string issue();
  bool redeem(const std::string& ticket);

 private:
  std::mutex mutex_;
  std::map<std::string, calendar::Time> valid_until_;
};

}  // namespace proctor::server::openenv
