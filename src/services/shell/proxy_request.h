#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "services/shell/allow_list.h"

namespace proctor::shell {

struct ProxyRequest {
  Authority target;  ///< Always with a port.
  std::string head;  ///< What to send there first; empty for a CONNECT.
};

/// Reads the head of a request to a proxy, without its blank line: a CONNECT, or any method with
/// an http:// URL.
std::optional<ProxyRequest> parse_proxy_request(std::string_view head);

}  // namespace proctor::shell
