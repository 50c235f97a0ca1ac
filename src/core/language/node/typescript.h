#pragma once

#include "core/language/language.h"

namespace proctor {

const Language& typescript();

}  // namespace proctor
