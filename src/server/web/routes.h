#pragma once

#include "server/http.h"
#include "server/services.h"

namespace proctor::server::web {

/// The page, and the results of `proctor solve` that it shows.
void add_routes(Router& router, Services& services);

}  // namespace proctor::server::web
