#pragma once

#include <optional>
#include <stop_token>

#include "services/http/client.h"

namespace proctor::http {

/// How long the server asks its client to wait, if it says.
std::optional<Seconds> requested_delay(const HttpReply& reply);

/// How long to wait after this failure, which followed `retries` others. Nothing where another try
/// is pointless, or the server asks for more than two minutes.
std::optional<Seconds> retry_delay(const HttpReply& reply, int retries);

/// Returns early on a stop.
void sleep_for(Seconds time, const std::stop_token& stop);

}  // namespace proctor::http
