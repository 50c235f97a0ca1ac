#pragma once

#include "core/language/language.h"

namespace proctor {

const Language& python();

}  // namespace proctor
