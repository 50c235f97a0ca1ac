#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace proctor {

std::string to_base64(std::string_view bytes);

/// Nothing unless the text is padded base 64. White space in it is ignored.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace proctor
