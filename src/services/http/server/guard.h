#pragma once

#include <string>
#include <string_view>

#include "services/http/server/router.h"

namespace proctor::server {

/// Who may use the server.
struct Guard {
  std::string key;    ///< If empty, any key will do, but only under a loopback `Host`.
  bool open = false;  ///< `--no-auth`: no key, and any `Host`.

  /// Throws HttpError: 401 or 403.
  void admit(const Request& request, bool needs_key) const;
};

/// "localhost", a name below it, or a loopback address; without a port.
bool is_loopback_name(std::string_view host);

}  // namespace proctor::server
