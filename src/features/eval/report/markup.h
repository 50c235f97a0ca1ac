#pragma once

#include <string>
#include <string_view>

namespace proctor::report {

/// Any bytes as text for HTML or XML, in an element or a quoted attribute. Control characters,
/// which XML cannot hold, are shown as escapes.
std::string escaped(std::string_view text);

}  // namespace proctor::report
