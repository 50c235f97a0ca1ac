#pragma once

#include "server/http.h"
#include "server/services.h"

namespace proctor::server::challenges {

void add_routes(Router& router, Services& services);

}  // namespace proctor::server::challenges
