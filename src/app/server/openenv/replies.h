#pragma once

#include <functional>
#include <string_view>

#include "services/http/server/router.h"

namespace proctor::server::openenv {

/// Larger messages are read off the I/O threads, so that they delay no other session.
constexpr std::size_t largest_quick_message = 32 * 1024UL;

/// JSON in UTF-8, UTF-16 or the Latin-1 that Windows PowerShell sends. An empty body is `{}`.
Value parse_body(std::string_view body);

/// The exception that is being handled, with its status and OpenEnv's code for it.
HttpError current_failure();

/// The same handler, with its exceptions and those of its `later` turned by `current_failure`.
Handler guarded(Handler handler);

}  // namespace proctor::server::openenv
