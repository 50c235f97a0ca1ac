#include "features/eval/report/markup.h"

#include "core/base/text.h"

namespace proctor::report {

std::string escaped(std::string_view text) {
  const std::string shown = printable(text);
  std::string out;
  out.reserve(shown.size());
  for (std::string_view rest = shown; !rest.empty();) {
    const char32_t next = take_character(rest);
    if (next == '<') {
      out += "&lt;";
    } else if (next == '>') {
      out += "&gt;";
    } else if (next == '&') {
      out += "&amp;";
    } else if (next == '"') {
      out += "&quot;";
    } else {
      const bool forbidden = next == 0xFFFE || next == 0xFFFF;
      append_character(out, forbidden ? U'\uFFFD' : next);
    }
  }
  return out;
}

}  // namespace proctor::report
