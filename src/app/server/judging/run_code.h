#pragma once

#include "app/server/judging/desk.h"
#include "services/request/execute/executor.h"

namespace proctor::server {

/// SandboxFusion's `POST /run_code`. `memory` is for requests that set no limit.
Desk::Route run_code_route(Desk& desk, execute::Executor& executor, Bytes memory);

}  // namespace proctor::server
