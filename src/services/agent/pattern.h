#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace proctor::agent {

/// A regular expression of JSON Schema, matched without backtracking.
class Pattern {
 public:
  /// Throws InputError for what it cannot match as ECMAScript would: back references, look-behind,
  /// Unicode classes, and patterns that are too large.
  explicit Pattern(std::string_view source);

  bool is_found_in(std::string_view text) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace proctor::agent
