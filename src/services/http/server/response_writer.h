#pragma once

#include <string>

#include "services/http/server/router.h"

namespace proctor::server {

/// How a response goes onto the wire.
struct Framing {
  bool keep_alive = false;
  bool chunks = true;  ///< HTTP/1.0 has none: there a stream ends with its connection.
};

/// The status line and the headers, and then the body unless it is streamed.
std::string serialize(const Request& request, const Response& response, Framing framing);

/// Works out a response that blocks, and writes it to the request's socket from this thread.
/// False if the connection is of no further use.
bool finish_and_send(const Router& router, const Request& request, Response response,
                     Framing framing);

}  // namespace proctor::server
