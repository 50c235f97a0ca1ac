#include "core/value/wire.h"

#include <bit>
#include <cstring>

#include "core/base/text.h"

namespace proctor::wire {
namespace {

static_assert(std::endian::native == std::endian::little);
using Kind = Value::Kind;

template <typename Number>
void put(std::string& out, Number number) {
  out.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void put_count(std::string& out, char tag, std::size_t count) {
  out += tag;
  put(out, static_cast<std::int32_t>(count));
}

void put_text(std::string& out, char tag, const std::string& text) {
  put_count(out, tag, text.size());
  // With room to spare, so that what follows a long text does not move it again.
  if (text.size() > out.capacity() - out.size()) out.reserve((out.size() + text.size()) * 9 / 8);
  out += text;
}

void put_big(std::string& out, const BigInt& number) {
  put_count(out, 'l', number.negative ? 0 - number.digits.size() : number.digits.size());
  for (const std::uint16_t digit : number.digits) put(out, digit);
}

void put_value(std::string& out, const Value& value);

void put_items(std::string& out, char tag, const Value::List& items) {
  put_count(out, tag, items.size());
  for (const Value& item : items) put_value(out, item);
}

void put_value(std::string& out, const Value& value) {
  switch (value.kind()) {
    case Kind::null:
      out += 'N';
      return;
    case Kind::boolean:
      out += value.boolean() ? 'T' : 'F';
      return;
    case Kind::integer:
      if (!std::in_range<std::int32_t>(value.integer())) {
        return put_big(out, BigInt::from_int64(value.integer()));
      }
      out += 'i';
      return put(out, static_cast<std::int32_t>(value.integer()));
    case Kind::big_integer:
      return put_big(out, value.big_integer());
    case Kind::real:
      out += 'g';
      return put(out, value.real());
    case Kind::complex:
      out += 'y';
      put(out, value.at(0).real());
      return put(out, value.at(1).real());
    case Kind::string:
      return put_text(out, 'u', value.text());
    case Kind::bytes:
      return put_text(out, 's', value.text());
    case Kind::opaque:
      return put_text(out, '?', value.text());
    case Kind::list:
      return put_items(out, '[', value.items());
    case Kind::tuple:
      return put_items(out, '(', value.items());
    case Kind::set:
      return put_items(out, '<', value.items());
    case Kind::frozen_set:
      return put_items(out, '>', value.items());
    case Kind::map:
      out += '{';
      for (const auto& [key, item] : value.entries()) {
        put_value(out, key);
        put_value(out, item);
      }
      out += '0';
      return;
  }
}

class Decoder {
 public:
  Decoder(std::string_view bytes, Bounds bounds)
      : rest_(bytes), bounds_(bounds), items_left_(bounds.items) {}

  Value whole() {
    Value result = value(0);
    if (!rest_.empty()) throw ValueError("bytes follow the value");
    return result;
  }

 private:
  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw ValueError("the value is cut short");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  template <typename Number>
  Number number() {
    Number result;
    const std::string_view bytes = take(sizeof result);
    std::memcpy(&result, bytes.data(), bytes.size());
    return result;
  }

  std::string text() { return std::string(take(number<std::uint32_t>())); }

  void spend(std::size_t items) {
    if (items > items_left_) {
      throw ValueError(cat("the value has more than ", bounds_.items, " items"));
    }
    items_left_ -= items;
  }

  Value big() {
    const std::int64_t count = number<std::int32_t>();
    const std::string_view raw = take(2 * static_cast<std::size_t>(std::abs(count)));
    BigInt result{.negative = count < 0, .digits = std::vector<std::uint16_t>(raw.size() / 2)};
    if (raw.empty()) return 0;
    std::memcpy(result.digits.data(), raw.data(), raw.size());
    bool valid = result.digits.back() != 0;
    for (const unsigned digit : result.digits) valid = valid && digit >> BigInt::digit_bits == 0;
    if (!valid) throw ValueError("an integer is malformed");
    return result;
  }

  Value items(Kind kind, std::size_t depth) {
    const std::size_t count = number<std::uint32_t>();
    // Paid for before it is reserved, so that nested claims cannot add up past the bound.
    spend(count);
    if (count > rest_.size()) throw ValueError("the value is cut short");
    Value::List list;
    list.reserve(count);
    while (list.size() < count) list.push_back(value(depth + 1));
    return {std::move(list), kind};
  }

  Value map(std::size_t depth) {
    Value::Map entries;
    while (!rest_.starts_with('0')) {
      spend(2);
      Value key = value(depth + 1);
      entries.emplace_back(std::move(key), value(depth + 1));
    }
    take(1);
    return entries;
  }

  Value value(std::size_t depth) {
    if (depth > bounds_.depth) {
      throw ValueError(cat("the value is nested more than ", bounds_.depth, " deep"));
    }
    switch (number<char>()) {
      case 'N':
        return {};
      case 'T':
        return true;
      case 'F':
        return false;
      case 'i':
        return number<std::int32_t>();
      case 'l':
        return big();
      case 'g':
        return number<double>();
      case 'y': {
        const auto real = number<double>();
        return Value::complex(real, number<double>());
      }
      case 'u':
        return text();
      case 's':
        return Value::bytes(text());
      case '?':
        return Value::opaque(text());
      case '.':
        return Value::opaque("...");
      case 'S':
        return Value::opaque("<class 'StopIteration'>");
      case '[':
        return items(Kind::list, depth);
      case '(':
        return items(Kind::tuple, depth);
      case '<':
        return items(Kind::set, depth);
      case '>':
        return items(Kind::frozen_set, depth);
      case '{':
        return map(depth);
      default:
        throw ValueError("the value is not plain data");
    }
  }

  std::string_view rest_;
  Bounds bounds_;
  std::size_t items_left_;
};

}  // namespace

std::string encode(const Value& value) {
  std::string out;
  put_value(out, value);
  return out;
}

Value decode(std::string_view bytes, Bounds bounds) { return Decoder(bytes, bounds).whole(); }

std::string frame(const Value& value) {
  std::string out(header_size, '\0');
  put_value(out, value);
  const auto size = static_cast<std::uint32_t>(out.size() - header_size);
  std::memcpy(out.data(), &size, header_size);
  return out;
}

std::size_t frame_size(std::string_view header) {
  std::uint32_t size = 0;
  std::memcpy(&size, header.data(), header_size);
  return size;
}

}  // namespace proctor::wire
