#pragma once

#include "core/value/value.h"

namespace proctor::server {

/// The reply of `GET /v1/languages`: each language that proctor knows, installed or not.
Value languages_document();

}  // namespace proctor::server
