#pragma once

#include "services/agent/model/endpoint.h"

namespace proctor::model {

/// As `endpoint_from_environment`. Where no model is named, the service is asked for its list:
/// Anthropic's newest is taken, or another server's only one. Throws InputError.
Endpoint configured_endpoint(std::optional<Api> api = {}, std::string_view model = {});

}  // namespace proctor::model
