#pragma once

#include <array>
#include <charconv>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace proctor {

/// Joins strings, characters and numbers.
template <typename... Parts>
std::string cat(const Parts&... parts) {
  std::string out;
  const auto append = [&out]<typename Part>(const Part& part) {
    if constexpr (std::is_arithmetic_v<Part> && !std::is_same_v<Part, char>) {
      std::array<char, 32> digits{};
      out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), part).ptr);
    } else {
      out += part;
    }
  };
  (append(parts), ...);
  return out;
}

std::string fixed(double number, int decimals);
std::string_view trim(std::string_view text);
std::string_view trim_end(std::string_view text);
std::string lower(std::string_view text);
bool contains(std::string_view text, std::string_view part);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// Cuts `text` to about `limit` bytes, between characters, and marks the cut.
std::string shorten(std::string_view text, std::size_t limit);

/// Takes one character off the front of a non-empty text. Surrogates are let through, as values
/// may hold lone ones; a byte that is not UTF-8 gives U+FFFD.
char32_t take_character(std::string_view& text);
void append_character(std::string& out, char32_t character);

/// UTF-8 without a byte order mark, from UTF-8 or from UTF-16 that starts with one.
std::string without_bom(std::string text);

/// Shows control characters and invalid bytes as escapes, so that a terminal treats them as text.
std::string printable(std::string_view text);

}  // namespace proctor
