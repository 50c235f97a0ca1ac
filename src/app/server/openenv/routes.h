#pragma once

#include "app/server/services.h"
#include "services/http/server/router.h"

namespace proctor::server::openenv {

/// The review environment at the root and under /envs/review, and the code environment under
/// /envs/code. Throws InputError for broken tasks or problems.
void add_routes(Router& router, Services& services);

}  // namespace proctor::server::openenv
