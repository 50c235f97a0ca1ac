#include "core/value/repr.h"

#include <array>
#include <charconv>
#include <cmath>

#include "core/base/text.h"

namespace proctor {
namespace {

using Kind = Value::Kind;

constexpr std::size_t widest_printed_integer_bits = 100'000;

std::string real_repr(double number) {
  if (std::isnan(number)) return "nan";
  if (std::isinf(number)) return number > 0 ? "inf" : "-inf";
  const double size = std::fabs(number);
  const bool plain = size == 0 || (size >= 1e-4 && size < 1e16);
  std::array<char, 40> digits{};
  std::string text(digits.data(),
                   std::to_chars(digits.begin(), digits.end(), number,
                                 plain ? std::chars_format::fixed : std::chars_format::scientific)
                       .ptr);
  return plain && !contains(text, ".") ? text + ".0" : text;
}

class Printer {
 public:
  explicit Printer(std::size_t limit) : limit_(limit) {}

  std::string print(const Value& value) {
    put(value);
    return shorten(out_, limit_);
  }

 private:
  bool full() const { return out_.size() > limit_; }

  void put_quoted(std::string_view text, bool ascii) {
    const char quote = contains(text, "'") && !contains(text, "\"") ? '"' : '\'';
    out_ += quote;
    for (const char letter : text.substr(0, limit_)) {
      const unsigned code = static_cast<unsigned char>(letter);
      if (letter == quote || letter == '\\') {
        out_ += cat('\\', letter);
      } else if (letter == '\n' || letter == '\t' || letter == '\r') {
        out_ += letter == '\n' ? "\\n" : letter == '\t' ? "\\t" : "\\r";
      } else if (code < 0x20 || code == 0x7F || (ascii && code > 0x7F)) {
        constexpr std::string_view hex = "0123456789abcdef";
        out_ += cat("\\x", hex[code >> 4U], hex[code & 15U]);
      } else {
        out_ += letter;
      }
    }
    out_ += quote;
  }

  void put_items(const Value::List& items, std::string_view open, std::string_view close) {
    out_ += open;
    for (const Value& item : items) {
      if (full()) return;
      if (&item != items.data()) out_ += ", ";
      put(item);
    }
    out_ += close;
  }

  void put_entries(const Value::Map& entries) {
    out_ += '{';
    for (const auto& entry : entries) {
      if (full()) return;
      if (&entry != entries.data()) out_ += ", ";
      put(entry.first);
      out_ += ": ";
      put(entry.second);
    }
    out_ += '}';
  }

  void put(const Value& value) {
    switch (value.kind()) {
      case Kind::null:
        out_ += "None";
        return;
      case Kind::boolean:
        out_ += value.boolean() ? "True" : "False";
        return;
      case Kind::integer:
        out_ += cat(value.integer());
        return;
      case Kind::big_integer:
        out_ += value.big_integer().bits() > widest_printed_integer_bits
                    ? cat("<an integer of ", value.big_integer().bits(), " bits>")
                    : value.big_integer().to_decimal();
        return;
      case Kind::real:
        out_ += real_repr(value.real());
        return;
      case Kind::complex:
        return put_items(value.items(), "complex(", ")");
      case Kind::string:
        return put_quoted(value.text(), false);
      case Kind::bytes:
        out_ += 'b';
        return put_quoted(value.text(), true);
      case Kind::opaque:
        out_ += std::string_view(value.text()).substr(0, limit_ + 1);
        return;
      case Kind::list:
        return put_items(value.items(), "[", "]");
      case Kind::tuple:
        return put_items(value.items(), "(", value.items().size() == 1 ? ",)" : ")");
      case Kind::set:
        return value.items().empty() ? put_items({}, "set(", ")")
                                     : put_items(value.items(), "{", "}");
      case Kind::frozen_set:
        return put_items(value.items(), "frozenset({", "})");
      case Kind::map:
        return put_entries(value.entries());
    }
  }

  std::string out_;
  std::size_t limit_;
};

}  // namespace

std::string repr(const Value& value, std::size_t limit) { return Printer(limit).print(value); }

}  // namespace proctor
