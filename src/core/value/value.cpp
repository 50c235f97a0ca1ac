#include "core/value/value.h"

#include <array>
#include <bit>

#include "core/base/text.h"

namespace proctor {
namespace {

[[noreturn]] void mismatch(const char* wanted, Value::Kind found) {
  throw ValueError(cat("expected ", wanted, ", found ", describe(found)));
}

}  // namespace

Value::Value(double number) : kind_(Kind::real), number_(std::bit_cast<std::int64_t>(number)) {}

Value::Value(BigInt number) : kind_(Kind::integer) {
  if (const auto small = number.to_int64()) {
    number_ = *small;
  } else {
    kind_ = Kind::big_integer;
    content_ = std::make_shared<BigInt>(std::move(number));
  }
}

Value::Value(std::string text)
    : kind_(Kind::string), content_(std::make_shared<std::string>(std::move(text))) {}

Value::Value(List items, Kind kind)
    : kind_(kind), content_(std::make_shared<List>(std::move(items))) {}

Value::Value(Map entries) : kind_(Kind::map), content_(std::make_shared<Map>(std::move(entries))) {}

Value Value::bytes(std::string content) {
  Value value(std::move(content));
  value.kind_ = Kind::bytes;
  return value;
}

Value Value::opaque(std::string description) {
  Value value(std::move(description));
  value.kind_ = Kind::opaque;
  return value;
}

Value Value::complex(double real, double imaginary) {
  return {List{real, imaginary}, Kind::complex};
}

Value Value::strings(const std::vector<std::string>& texts) {
  return List(texts.begin(), texts.end());
}

template <typename Content>
const Content& Value::content(bool fits, const char* wanted) const {
  if (!fits) mismatch(wanted, kind_);
  return *static_cast<const Content*>(content_.get());
}

bool Value::boolean() const {
  if (kind_ != Kind::boolean) mismatch("true or false", kind_);
  return number_ != 0;
}

std::int64_t Value::integer() const {
  if (kind_ != Kind::integer) mismatch("an integer", kind_);
  return number_;
}

const BigInt& Value::big_integer() const {
  return content<BigInt>(kind_ == Kind::big_integer, "a large integer");
}

double Value::real() const {
  if (kind_ == Kind::real) return std::bit_cast<double>(number_);
  if (kind_ == Kind::integer) return static_cast<double>(number_);
  return content<BigInt>(kind_ == Kind::big_integer, "a number").to_double();
}

const std::string& Value::text() const {
  return content<std::string>(is_string() || kind_ == Kind::bytes || kind_ == Kind::opaque,
                              "a string");
}

const Value::List& Value::items() const {
  return content<List>(is_sequence() || is_set() || kind_ == Kind::complex, "a list");
}

const Value::Map& Value::entries() const { return content<Map>(is_map(), "an object"); }

const Value& Value::at(std::size_t index) const {
  if (index >= items().size()) throw ValueError(cat("expected a list of over ", index, " items"));
  return items()[index];
}

std::vector<std::string> Value::texts() const {
  std::vector<std::string> out;
  for (const Value& item : items()) out.push_back(item.text());
  return out;
}

const Value* Value::find(std::string_view key) const {
  if (!is_map()) return nullptr;
  const Map& all = entries();
  for (auto entry = all.rbegin(); entry != all.rend(); ++entry) {
    if (entry->first.is_string() && entry->first.text() == key) return &entry->second;
  }
  return nullptr;
}

const Value& Value::operator[](std::string_view key) const {
  static const Value null;
  const Value* found = find(key);
  return found != nullptr ? *found : null;
}

std::string_view describe(Value::Kind kind) {
  constexpr std::array names = {"nothing",    "a boolean",
                                "an integer", "a large integer",
                                "a number",   "a complex number",
                                "a string",   "bytes",
                                "a list",     "a tuple",
                                "a set",      "a frozen set",
                                "an object",  "an object that is not plain data"};
  return names.at(static_cast<std::size_t>(kind));
}

}  // namespace proctor
