#pragma once

#include "language/language.h"

namespace proctor {

const Language& python();

}  // namespace proctor
