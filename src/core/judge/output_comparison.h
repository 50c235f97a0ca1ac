#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace proctor {

/// Where a program's output first differs from the answer, or nothing if it is right. Line ends,
/// trailing spaces and trailing blank lines are ignored. With a tolerance, lines are compared word
/// by word, and numbers by absolute or relative error.
std::optional<std::string> first_difference(std::string_view output, std::string_view answer,
                                            std::optional<double> tolerance);

}  // namespace proctor
