#pragma once

#include <optional>
#include <string>

#include "core/judge/verdict.h"

namespace proctor {

/// One short line on why a verdict is not a pass: the first failing case and what it did.
std::string summary(const Verdict& verdict);

/// "passed", "timed out" or "failed: …": the words of human-eval, which scripts look for.
std::string result_text(const Verdict& verdict);

/// Whether the first `base_cases` passed; nothing for a problem without such.
std::optional<bool> base_passed(const Verdict& verdict, std::optional<std::size_t> base_cases);

}  // namespace proctor
