#pragma once

#include "app/server/services.h"
#include "services/http/server/router.h"

namespace proctor::server::web {

/// The page, and the results of `proctor solve` that it shows.
void add_routes(Router& router, Services& services);

}  // namespace proctor::server::web
