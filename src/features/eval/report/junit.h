#pragma once

#include "core/judge/verdict.h"

namespace proctor::report {

/// A verdict as JUnit XML. It holds a failure or an error exactly when the verdict is not a pass.
std::string junit(std::string_view suite, const Verdict& verdict, Reveal reveal);

/// For a run that proctor could not judge.
std::string junit_of_judge_error(std::string_view suite, std::string_view message);

}  // namespace proctor::report
