#pragma once

#include <string>

#include "core/judge/verdict.h"

namespace proctor::cli {

/// The failures, the output and the notes.
std::string details(const Verdict& verdict);

/// The verdict for a person: the failures first, and the summary last, where the eye lands.
std::string verdict_text(const Verdict& verdict, Reveal reveal);

}  // namespace proctor::cli
