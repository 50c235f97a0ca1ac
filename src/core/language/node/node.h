#pragma once

#include "core/language/language.h"

namespace proctor {

const Language& javascript();
const Language& typescript();

}  // namespace proctor
