#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace proctor {

/// Where a program's output first differs from the answer, or nothing if it is right. Line ends,
/// trailing spaces and trailing blank lines are ignored. With a tolerance, lines are compared word
/// by word, and numbers by absolute or relative error; an answer written as an integer is exact.
std::optional<std::string> first_difference(std::string_view output, std::string_view answer,
                                            std::optional<double> tolerance);

/// The same as Kattis's default validator decides it: word by word, whatever the space between them
/// and the case of their letters.
std::optional<std::string> first_different_word(std::string_view output, std::string_view answer,
                                                std::optional<double> tolerance);

}  // namespace proctor
