#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/value/json.h"
#include "core/value/repr.h"

namespace proctor::json {
namespace {

using Kind = Value::Kind;

// Python's parser refuses integers of more than 4,300 digits.
constexpr std::size_t widest_portable_integer_bits = 14'280;

void put_unit(std::string& out, char32_t unit) {
  out += "\\u";
  for (const unsigned shift : {12U, 8U, 4U, 0U}) out += "0123456789abcdef"[unit >> shift & 15U];
}

constexpr auto needs_no_escape = [](char c) {
  return c >= ' ' && c < 0x7F && c != '"' && c != '\\';
};

void put_string(std::string& out, std::string_view text) {
  out += '"';
  while (true) {
    const auto plain =
        static_cast<std::size_t>(std::ranges::find_if_not(text, needs_no_escape) - text.begin());
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) break;
    const char32_t character = take_character(text);
    if (character == '"' || character == '\\') {
      out += '\\';
      out += static_cast<char>(character);
    } else if (character == '\n' || character == '\t' || character == '\r') {
      out += character == '\n' ? "\\n" : character == '\t' ? "\\t" : "\\r";
    } else if (character < 0x10000) {
      put_unit(out, character);
    } else {
      put_unit(out, 0xD800 + ((character - 0x10000) >> 10U));
      put_unit(out, 0xDC00 + (character & 0x3FFU));
    }
  }
  out += '"';
}

void put_real(std::string& out, const Value& value, Dialect dialect) {
  const double number = value.real();
  if (std::isfinite(number)) {
    out += repr(value);
    return;
  }
  const char* name = std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity";
  if (dialect == Dialect::strict) return put_string(out, name);
  out += name;
}

void put(std::string& out, const Value& value, Dialect dialect) {
  const char* separator = "";
  switch (value.kind()) {
    case Kind::null:
      out += "null";
      return;
    case Kind::boolean:
      out += value.boolean() ? "true" : "false";
      return;
    case Kind::integer:
      out += cat(value.integer());
      return;
    case Kind::big_integer:
      if (dialect == Dialect::strict && value.big_integer().bits() > widest_portable_integer_bits) {
        return put_string(out, repr(value));
      }
      out += value.big_integer().to_decimal();
      return;
    case Kind::real:
      return put_real(out, value, dialect);
    case Kind::string:
      return put_string(out, value.text());
    case Kind::complex:
    case Kind::bytes:
    case Kind::opaque:
      return put_string(out, repr(value));
    case Kind::list:
    case Kind::tuple:
    case Kind::set:
    case Kind::frozen_set:
      out += '[';
      for (const Value& item : value.items()) {
        out += std::exchange(separator, ", ");
        put(out, item, dialect);
      }
      out += ']';
      return;
    case Kind::map:
      out += '{';
      for (const auto& [key, item] : value.entries()) {
        out += std::exchange(separator, ", ");
        put_string(out, key.is_string() ? key.text() : repr(key));
        out += ": ";
        put(out, item, dialect);
      }
      out += '}';
      return;
  }
}

}  // namespace

std::string write(const Value& value, Dialect dialect) {
  std::string out;
  put(out, value, dialect);
  return out;
}

}  // namespace proctor::json
