#pragma once

#include <atomic>
#include <memory>

#include "features/review/environments/environment.h"
#include "services/http/server/router.h"

namespace proctor::server::openenv {

/// How many WebSocket sessions are open, over all environments.
struct Capacity {
  int most = 0;
  std::atomic<int> used = 0;
};

/// OpenEnv's WebSocket protocol for one environment, or a refusal if the server is full.
std::unique_ptr<SocketHandler> open_session(std::unique_ptr<review::Environment> environment,
                                            Capacity& capacity);

}  // namespace proctor::server::openenv
