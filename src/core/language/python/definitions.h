#pragma once

#include <string_view>
#include <vector>

namespace proctor {

/// The functions and classes whose definitions start a line of Python, unindented.
std::vector<std::string_view> defined_at_top(std::string_view code);

bool defines_at_top(std::string_view code, std::string_view name);

}  // namespace proctor
