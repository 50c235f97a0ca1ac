#include "services/dataset/python_literal.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "core/base/text.h"
#include "core/value/json.h"

namespace proctor {
namespace {

// Takes an escape off `text`, which starts behind its backslash.
void translate_escape(std::string_view& text, std::string& out) {
  const char letter = text.empty() ? '\\' : text.front();
  text.remove_prefix(std::min<std::size_t>(1, text.size()));
  if (letter == '\'') {
    out += letter;
  } else if (letter == 'x') {
    out += "\\u00";
  } else if (std::uint32_t code = 0;
             letter == 'U' && text.size() >= 8 &&
             std::from_chars(text.begin(), text.begin() + 8, code, 16).ptr == text.begin() + 8 &&
             code > 0xFFFF && code <= 0x10FFFF) {
    append_character(out, code);
    text.remove_prefix(8);
  } else {
    out += {'\\', letter};
  }
}

void translate_string(std::string_view& text, char quote, std::string& out) {
  out += '"';
  while (!text.empty()) {
    const char character = text.front();
    text.remove_prefix(1);
    if (character == quote) {
      out += '"';
      return;
    }
    if (character == '\\') {
      translate_escape(text, out);
    } else {
      out += character == '"' ? "\\\"" : std::string(1, character);
    }
  }
}

// What is no literal stays as it is, for the parser of JSON to refuse.
std::string as_json(std::string_view text) {
  constexpr auto words =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"None", "null"},
                                                                    {"True", "true"},
                                                                    {"False", "false"},
                                                                    {",)", "]"},
                                                                    {"(", "["},
                                                                    {")", "]"}});
  std::string out;
  while (!text.empty()) {
    const char first = text.front();
    const auto* word =
        std::ranges::find_if(words, [&](const auto& pair) { return text.starts_with(pair.first); });
    text.remove_prefix(word == words.end() ? 1 : word->first.size());
    if (word != words.end()) {
      out += word->second;
    } else if (first == '\'' || first == '"') {
      translate_string(text, first, out);
    } else {
      out += first;
    }
  }
  return out;
}

}  // namespace

Value parse_json_or_literal(std::string_view text, std::string_view name) {
  try {
    return json::parse(text);
  } catch (const json::SyntaxError&) {
    try {
      return json::parse(as_json(text));
    } catch (const json::SyntaxError&) {
      return json::parse_input(text, name);
    }
  }
}

}  // namespace proctor
