#pragma once

#include "language/language.h"

namespace proctor {

const Language& java();
const Language& kotlin();

}  // namespace proctor
