#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/value/value.h"

namespace proctor {

/// Reads the fields of a JSON object. Null counts as absent, and a field of the wrong kind is an
/// InputError that names it.
class FieldReader {
 public:
  enum class Leniency {
    exact,
    any_case,  ///< Keys may be in any letter case, with spaces around them. Ask in lower case.
    typed,     ///< Also numbers in quotes, one item for a list, and what PowerShell adds.
  };

  /// `path` is the object's own place, such as "findings[0]"; empty for a whole document.
  explicit FieldReader(Value object, Leniency leniency = Leniency::exact, std::string path = {});

  const Value& object() const { return object_; }
  const Value& operator[](std::string_view key) const;
  bool has(std::string_view key) const { return !(*this)[key].is_null(); }

  std::optional<bool> flag(std::string_view key) const;
  std::optional<std::int64_t> whole(std::string_view key, std::int64_t least,
                                    std::int64_t most) const;
  std::optional<double> number(std::string_view key, double least, double most) const;

  /// `longest` counts characters.
  std::optional<std::string> text(std::string_view key, std::size_t longest = SIZE_MAX) const;
  std::string required_text(std::string_view key, std::size_t longest = SIZE_MAX) const;
  /// The position of the text, in any letter case, among `choices`.
  std::optional<std::size_t> choice(std::string_view key,
                                    std::initializer_list<std::string_view> choices) const;

  // These are empty where the field is absent.
  Value::List list(std::string_view key) const;
  std::vector<std::string> texts(std::string_view key, std::size_t most = SIZE_MAX) const;
  const Value::Map& entries(std::string_view key) const;

  /// A field that is stored either as it is or as JSON in a string. Null for a blank string.
  Value embedded(std::string_view key) const;

  void allow_only(std::initializer_list<std::string_view> keys) const;

  /// Throws "'key' must be `wanted`, not …".
  [[noreturn]] void refuse(std::string_view key, std::string_view wanted) const;
  /// Throws "'key' `why`".
  [[noreturn]] void reject(std::string_view key, std::string_view why) const;

 private:
  bool is_named(const Value& name, std::string_view key) const;
  double as_real(const Value& value) const;

  Value object_;
  Leniency leniency_;
  std::string path_;
};

}  // namespace proctor
