#pragma once

#include <string>
#include <string_view>

namespace proctor {

/// Turns bytes that come in pieces into valid UTF-8. What is not UTF-8 becomes U+FFFD.
class TextDecoder {
 public:
  /// Holds back a character that the next piece may complete.
  std::string feed(std::string_view bytes);
  std::string finish();

 private:
  std::string held_;
};

/// The whole of `bytes` through a `TextDecoder`. Surrogates count as invalid.
std::string valid_text(std::string_view bytes);

/// Keeps the start and the end of a text of any length.
class Excerpt {
 public:
  enum class Unit { characters, bytes };  ///< Either way, a character is never cut.

  explicit Excerpt(std::size_t head = std::size_t{64} * 1024,
                   std::size_t tail = std::size_t{448} * 1024, Unit unit = Unit::characters)
      : head_room_(head), tail_room_(tail), unit_(unit) {}

  void add(std::string_view valid_text);
  bool truncated() const { return dropped_ > 0 || tail_length_ > tail_room_; }
  /// With a line that says how much is left out.
  std::string text();

 private:
  std::size_t length(std::string_view text) const;
  std::size_t skip(std::string_view text, std::size_t& count) const;
  void trim_tail();

  std::size_t head_room_, tail_room_;
  Unit unit_;
  std::string head_, tail_;
  std::size_t tail_length_ = 0, dropped_ = 0;
};

}  // namespace proctor
