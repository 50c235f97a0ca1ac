#pragma once

#include <string>

#include "judge/verdict.h"

namespace proctor {

/// One short line on why a verdict is not a pass: the first failing case and what it did.
std::string summary(const Verdict& verdict);

}  // namespace proctor
