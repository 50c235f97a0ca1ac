#pragma once

#include <string>

#include "core/judge/verdict.h"

namespace proctor {

/// One short line on why a verdict is not a pass: the first failing case and what it did.
std::string summary(const Verdict& verdict);

/// "passed", "timed out" or "failed: …": the words of human-eval, which scripts look for.
std::string result_text(const Verdict& verdict);

}  // namespace proctor
