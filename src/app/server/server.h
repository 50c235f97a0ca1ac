#pragma once

#include <functional>
#include <string>

#include "app/server/services.h"

namespace proctor::server {

/// Serves every protocol until SIGTERM or SIGINT. `ready` gets the URL, once it can be used.
void serve(const Settings& settings, const std::function<void(const std::string&)>& ready);

}  // namespace proctor::server
