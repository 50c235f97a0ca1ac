#pragma once

#include <condition_variable>
#include <mutex>
#include <set>

#include "services/http/server/router.h"
#include "services/store/database.h"

namespace proctor::server::boxline {

/// Answers a repeated request with the reply that the first one got, for a day.
class Idempotency {
 public:
  explicit Idempotency(store::Database& database) : database_(database) {}

  /// `serve` gives JSON. A repeat that comes while it is at work waits for it.
  Response once(const Request& request, const std::function<Response()>& serve);

 private:
  class Claim;

  store::Database& database_;
  std::mutex mutex_;
  std::condition_variable released_;
  std::set<std::string> claimed_;
  std::int64_t next_purge_ = 0;
};

}  // namespace proctor::server::boxline
