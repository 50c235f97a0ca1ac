#pragma once

#include "app/server/services.h"
#include "services/http/server/router.h"

namespace proctor::server::boxline {

/// Boxline's shell sessions and agent runs, below /v1. Throws InputError for a bad `--allow-host`.
void add_routes(Router& router, const Services& services);

}  // namespace proctor::server::boxline
