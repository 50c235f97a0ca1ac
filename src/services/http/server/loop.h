#pragma once

#include <memory>

#include "core/base/fd.h"
#include "services/http/server/guard.h"
#include "services/http/server/router.h"
#include "services/http/server/workers.h"

namespace proctor::server {

struct Site {
  const Router& router;
  const Guard& guard;
  Workers& workers;
};

/// One I/O thread. A connection stays on its loop, so nothing in it needs a lock.
class Loop {
 public:
  virtual ~Loop() = default;
  virtual void adopt(Fd socket) = 0;
  /// Takes no more requests, but lets replies go out. Returns when that is so.
  virtual void wind_down() = 0;
  virtual void cut_off() = 0;
};

std::unique_ptr<Loop> make_loop(const Site& site);

}  // namespace proctor::server
