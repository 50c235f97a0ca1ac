#pragma once

#include "core/language/language.h"

namespace proctor {

const Language& java();
const Language& kotlin();

}  // namespace proctor
