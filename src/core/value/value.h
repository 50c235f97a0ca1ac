#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/value/big_int.h"

namespace proctor {

/// Bytes or text that do not hold a value, or a value of another shape than was asked for.
class ValueError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An exact, immutable value: what JSON holds, and what Python's plain data holds beyond it.
/// Copies share their contents.
class Value {
 public:
  enum class Kind : std::uint8_t {
    null,
    boolean,
    integer,
    big_integer,  ///< Only those that do not fit 64 bits.
    real,
    complex,
    string,  ///< UTF-8, in which lone surrogates are allowed.
    bytes,
    list,
    tuple,
    set,
    frozen_set,
    map,     ///< In the order of insertion; keys are any values.
    opaque,  ///< An object that is no plain data. It has a description and equals nothing.
  };
  using List = std::vector<Value>;
  using Map = std::vector<std::pair<Value, Value>>;

  Value() = default;
  Value(std::nullptr_t) {}
  template <std::integral Integer>
  Value(Integer number)
      : kind_(std::same_as<Integer, bool> ? Kind::boolean : Kind::integer),
        number_(static_cast<std::int64_t>(number)) {}
  Value(double number);
  Value(BigInt number);
  Value(std::string text);
  Value(std::string_view text) : Value(std::string(text)) {}
  Value(const char* text) : Value(std::string(text)) {}
  Value(List items, Kind kind = Kind::list);
  Value(Map entries);

  static Value bytes(std::string content);
  static Value opaque(std::string description);
  static Value complex(double real, double imaginary);
  static Value strings(const std::vector<std::string>& texts);

  Kind kind() const { return kind_; }
  bool is_null() const { return kind_ == Kind::null; }
  bool is_string() const { return kind_ == Kind::string; }
  bool is_map() const { return kind_ == Kind::map; }
  bool is_number() const { return kind_ >= Kind::integer && kind_ <= Kind::real; }
  bool is_sequence() const { return kind_ == Kind::list || kind_ == Kind::tuple; }
  bool is_set() const { return kind_ == Kind::set || kind_ == Kind::frozen_set; }

  // Each of these throws ValueError for a value of another kind.
  bool boolean() const;
  std::int64_t integer() const;
  const BigInt& big_integer() const;
  double real() const;              ///< Of any number.
  const std::string& text() const;  ///< Of a string, bytes or an opaque object.
  const List& items() const;        ///< Of a sequence, a set, or the two parts of a complex number.
  const Map& entries() const;
  const Value& at(std::size_t index) const;
  std::vector<std::string> texts() const;

  /// The entry under a string key (the last, if it repeats), or nullptr. Takes linear time.
  const Value* find(std::string_view key) const;
  /// The same, but null where there is no such entry or this is no map.
  const Value& operator[](std::string_view key) const;

 private:
  template <typename Content>
  const Content& content(bool fits, const char* wanted) const;

  Kind kind_ = Kind::null;
  std::int64_t number_ = 0;
  std::shared_ptr<const void> content_;
};

/// "a string", "a list": for messages.
std::string_view describe(Value::Kind kind);

}  // namespace proctor
