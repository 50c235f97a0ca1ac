#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "core/value/value.h"

namespace proctor::review {

/// Reads a JSON object that a person or a model wrote, perhaps through PowerShell. Keys may be in
/// any letter case, and null counts as missing. Each reader throws an InputError naming the field.
class FieldReader {
 public:
  /// `path` is the object's own place, such as "findings[0]"; empty for a whole body.
  explicit FieldReader(Value object, std::string path = {});

  const Value& operator[](std::string_view key) const;
  std::optional<std::string> text(std::string_view key) const;
  std::string required_text(std::string_view key) const;
  std::optional<std::int64_t> whole(std::string_view key, std::int64_t least,
                                    std::int64_t most) const;
  std::optional<double> fraction(std::string_view key) const;  ///< From 0 to 1.
  Value::List objects(std::string_view key) const;
  std::vector<std::string> texts(std::string_view key) const;

  void allow_only(std::initializer_list<std::string_view> keys) const;
  [[noreturn]] void reject(std::string_view key, std::string_view why) const;

 private:
  std::optional<double> number(std::string_view key) const;
  Value::List list(std::string_view key, Value::Kind item) const;

  Value object_;
  std::string path_;
};

}  // namespace proctor::review
