#pragma once

#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "core/base/fd.h"
#include "services/shell/allow_list.h"

namespace proctor::shell {

/// A session's only way out: an HTTP proxy that listens in the session's network, and connects
/// from ours. It resolves a host once, and connects to the very address that it has checked.
class Proxy {
 public:
  Proxy(Fd listener, const AllowList& allowed);
  Proxy(const Proxy&) = delete;
  Proxy& operator=(const Proxy&) = delete;
  /// Ends every connection.
  ~Proxy();

  /// Why connections have failed since the last call. Few clients show a proxy's reason.
  std::vector<std::string> take_refusals();

 private:
  struct Shared;
  class Connection;

  void accept_all() const;

  Fd listener_;
  std::shared_ptr<Shared> shared_;
  std::thread thread_;
};

}  // namespace proctor::shell
