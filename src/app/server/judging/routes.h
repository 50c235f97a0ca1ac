#pragma once

#include "app/server/services.h"
#include "services/http/server/router.h"

namespace proctor::server {

/// /v1/judge, its batch form, SandboxFusion's /run_code, and /metrics. They must come before any
/// route that takes all of /v1.
void add_judging_routes(Router& router, Services& services);

}  // namespace proctor::server
