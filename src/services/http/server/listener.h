#pragma once

#include <string>

#include "core/base/fd.h"
#include "services/http/server/guard.h"
#include "services/http/server/router.h"

namespace proctor::server {

/// A bound port.
class Listener {
 public:
  /// Port 0 takes a free one. Throws InputError.
  Listener(const std::string& host, int port);

  const std::string& url() const { return url_; }
  int port() const { return port_; }
  bool on_loopback() const { return on_loopback_; }

  /// Serves until `stop` can be read, and then ends every connection.
  void serve(const Router& router, const Guard& guard, unsigned threads, int stop);

 private:
  Fd socket_;
  std::string url_;
  int port_ = 0;
  bool on_loopback_ = false;
};

}  // namespace proctor::server
