#pragma once

#include <string>
#include <string_view>

namespace proctor::reply {

/// `text` with the strings, comments and inline code of any of our languages blanked out, so that a
/// fence or a tag is only looked for where it is meant as one. Positions stay as they were. The
/// text may mix prose with code: an apostrophe, or a quote that is never closed, hides nothing.
std::string masked(std::string_view text);

}  // namespace proctor::reply
