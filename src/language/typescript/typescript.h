#pragma once

#include "language/language.h"

namespace proctor {

const Language& typescript();

}  // namespace proctor
