#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace proctor {

/// Some test programs print "FAIL", or catch their assertions to print it, and then exit with 0.
/// Gives the first such line of what a program printed, unless its `source` shows that a failure
/// would have got out by itself.
std::optional<std::string> printed_failure(std::string_view source, std::string_view printed);

}  // namespace proctor
