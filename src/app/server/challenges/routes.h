#pragma once

#include "app/server/services.h"
#include "services/http/server/router.h"

namespace proctor::server::challenges {

void add_routes(Router& router, Services& services);

}  // namespace proctor::server::challenges
