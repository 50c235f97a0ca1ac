#pragma once

#include <string>

#include "features/eval/comparison.h"

namespace proctor::report {

/// The HTML file of `compare --report`.
std::string comparison_page(const RunComparison& comparison);

}  // namespace proctor::report
