#include "core/base/text.h"

#include <cstdio>

namespace proctor {
namespace {

constexpr std::string_view blanks = " \t\r\n\v\f";
constexpr char32_t replacement = 0xFFFD;

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; }

std::string from_utf16(std::string_view text, bool little_endian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    const unsigned first = static_cast<unsigned char>(text[at]);
    const unsigned second = static_cast<unsigned char>(text[at + 1]);
    return little_endian ? second << 8U | first : first << 8U | second;
  };
  std::string out;
  for (std::size_t at = 0; at + 1 < text.size(); at += 2) {
    char32_t character = unit(at);
    if (character >> 10U == 0x36 && at + 3 < text.size() && unit(at + 2) >> 10U == 0x37) {
      at += 2;
      character = 0x10000 + ((character & 0x3FFU) << 10U | (unit(at) & 0x3FFU));
    }
    append_character(out, character);
  }
  return out;
}

}  // namespace

std::string fixed(double number, int decimals) {
  std::array<char, 400> digits{};
  return {
      digits.data(),
      std::to_chars(digits.begin(), digits.end(), number, std::chars_format::fixed, decimals).ptr};
}

std::string_view trim_end(std::string_view text) {
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string_view trim(std::string_view text) {
  text = trim_end(text);
  return text.empty() ? text : text.substr(text.find_first_not_of(blanks));
}

std::string lower(std::string_view text) {
  std::string out(text);
  for (char& letter : out) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return out;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (true) {
    const std::size_t end = text.find(separator);
    parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string out;
  for (const std::string& part : parts) {
    if (&part != parts.data()) out += separator;
    out += part;
  }
  return out;
}

std::string shorten(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return std::string(text);
  while (limit > 0 && is_continuation(text[limit])) --limit;
  return cat(text.substr(0, limit), "…");
}

char32_t take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  if (lead < 0xC2 || lead > 0xF4) return replacement;
  const std::size_t rest = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
  char32_t character = lead & (0x3FU >> rest);
  for (std::size_t at = 0; at < rest; ++at) {
    if (at >= text.size() || !is_continuation(text[at])) return replacement;
    character = character << 6U | (static_cast<unsigned char>(text[at]) & 0x3FU);
  }
  constexpr std::array<char32_t, 4> smallest = {0, 0x80, 0x800, 0x10000};
  if (character < smallest[rest] || character > 0x10FFFF) return replacement;
  text.remove_prefix(rest);
  return character;
}

void append_character(std::string& out, char32_t character) {
  const unsigned rest = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
  constexpr std::array<unsigned, 4> lead = {0, 0xC0, 0xE0, 0xF0};
  out += static_cast<char>(lead[rest] | character >> (6 * rest));
  for (unsigned left = rest; left > 0; --left) {
    out += static_cast<char>(0x80U | (character >> (6 * (left - 1)) & 0x3FU));
  }
}

std::string without_bom(std::string text) {
  if (text.starts_with("\xEF\xBB\xBF")) return text.substr(3);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    return from_utf16(std::string_view(text).substr(2), text.front() == '\xFF');
  }
  return text;
}

std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const char32_t character = take_character(text);
    const bool control = (character < 0x20 && character != '\n' && character != '\t') ||
                         (character >= 0x7F && character < 0xA0);
    const bool reorders = (character >= 0x202A && character <= 0x202E) ||
                          (character >= 0x2066 && character <= 0x2069);
    if (control || reorders || character >> 11U == 0x1B) {
      std::array<char, 12> escape{};
      std::snprintf(escape.data(), escape.size(), control ? "\\x%02x" : "\\u%04x",
                    static_cast<unsigned>(character));
      out += escape.data();
    } else {
      append_character(out, character);
    }
  }
  return out;
}

}  // namespace proctor
