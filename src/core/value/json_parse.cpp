#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/value/json.h"

namespace proctor::json {
namespace {

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  Value whole() {
    Value result = value(0);
    skip_blanks();
    if (at_ < text_.size()) fail("text follows the value");
    return result;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    const std::string_view before = text_.substr(0, at_);
    const auto line = static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n'));
    throw SyntaxError(cause, line + 1, at_ - (before.rfind('\n') + 1) + 1);
  }

  [[noreturn]] void expected(std::string_view what) const {
    fail(cat("expected ", what, at_ < text_.size() ? "" : ", but the text ends"));
  }

  char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }

  void skip_blanks() {
    while (peek() == ' ' || peek() == '\n' || peek() == '\r' || peek() == '\t') ++at_;
  }

  bool accept(std::string_view word) {
    if (!text_.substr(at_).starts_with(word)) return false;
    at_ += word.size();
    return true;
  }

  bool accept_mark(std::string_view mark) {
    skip_blanks();
    return accept(mark);
  }

  void digits() {
    const std::size_t start = at_;
    while (peek() >= '0' && peek() <= '9') ++at_;
    if (at_ == start) expected("a digit");
  }

  Value number() {
    const std::size_t start = at_;
    accept("-");
    if (accept("Infinity")) return -HUGE_VAL;
    if (!accept("0")) digits();
    const std::size_t integer_end = at_;
    if (accept(".")) digits();
    if (accept("e") || accept("E")) {
      if (!accept("+")) accept("-");
      digits();
    }
    const std::string_view token = text_.substr(start, at_ - start);
    if (at_ != integer_end) return std::strtod(std::string(token).c_str(), nullptr);
    std::int64_t small = 0;
    if (std::from_chars(token.begin(), token.end(), small).ec == std::errc()) return small;
    if (token.size() > longest_integer)
      fail(cat("an integer of over ", longest_integer, " digits"));
    return BigInt::from_decimal(token);
  }

  char32_t code_unit() {
    const std::string_view hex = text_.substr(at_, 4);
    unsigned unit = 0;
    if (std::from_chars(hex.begin(), hex.end(), unit, 16).ptr - hex.begin() != 4) {
      expected("four hexadecimal digits");
    }
    at_ += 4;
    return unit;
  }

  char32_t escape() {
    if (!accept("u")) {
      const std::size_t index = std::string_view("\"\\/bfnrt").find(peek());
      if (index == std::string_view::npos) fail("an unknown escape");
      ++at_;
      return static_cast<unsigned char>("\"\\/\b\f\n\r\t"[index]);
    }
    const char32_t high = code_unit();
    const std::size_t after_high = at_;
    if (high >> 10U == 0x36 && accept("\\u")) {
      const char32_t low = code_unit();
      if (low >> 10U == 0x37) return 0x10000 + ((high & 0x3FFU) << 10U | (low & 0x3FFU));
      at_ = after_high;
    }
    return high;
  }

  // After the opening quote.
  std::string string() {
    std::string out;
    while (true) {
      const std::size_t start = at_;
      while (static_cast<signed char>(peek()) >= ' ' && peek() != '"' && peek() != '\\') ++at_;
      out += text_.substr(start, at_ - start);
      if (accept("\"")) return out;
      if (accept("\\")) {
        append_character(out, escape());
      } else if (static_cast<signed char>(peek()) < 0) {
        std::string_view rest = text_.substr(at_);
        append_character(out, take_character(rest));
        if (text_.size() - rest.size() == at_ + 1) fail("a byte that is not UTF-8");
        at_ = text_.size() - rest.size();
      } else {
        expected("the string's closing quote");
      }
    }
  }

  Value array(std::size_t depth) {
    Value::List items;
    if (accept_mark("]")) return items;
    do {
      items.push_back(value(depth + 1));
    } while (accept_mark(","));
    if (!accept("]")) expected("',' or ']'");
    return items;
  }

  Value object(std::size_t depth) {
    Value::Map entries;
    if (accept_mark("}")) return entries;
    do {
      if (!accept_mark("\"")) expected("a key in double quotes");
      Value key = string();
      if (!accept_mark(":")) expected("':'");
      entries.emplace_back(std::move(key), value(depth + 1));
    } while (accept_mark(","));
    if (!accept("}")) expected("',' or '}'");
    return entries;
  }

  Value value(std::size_t depth) {
    if (depth > deepest) fail(cat("nested more than ", deepest, " deep"));
    skip_blanks();
    if (peek() == '-' || (peek() >= '0' && peek() <= '9')) return number();
    if (accept("\"")) return string();
    if (accept("[")) return array(depth);
    if (accept("{")) return object(depth);
    if (accept("true")) return true;
    if (accept("false")) return false;
    if (accept("null")) return {};
    if (accept("NaN")) return std::nan("");
    if (accept("Infinity")) return HUGE_VAL;
    expected("a value");
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace

std::string SyntaxError::located(std::string_view path, std::size_t first_line) const {
  return cat(path, ", line ", first_line + line - 1, ", column ", column,
             ": malformed JSON: ", what());
}

Value parse(std::string_view text) { return Parser(text).whole(); }

Value parse_input(std::string_view text, std::string_view path, std::size_t first_line) {
  try {
    return parse(text);
  } catch (const SyntaxError& error) {
    throw InputError(error.located(path, first_line));
  }
}

}  // namespace proctor::json
