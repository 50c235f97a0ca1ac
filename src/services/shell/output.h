#pragma once

#include <string>
#include <string_view>

namespace proctor::shell {

/// Turns bytes that come in pieces into valid UTF-8. What is not UTF-8 becomes U+FFFD.
class TextDecoder {
 public:
  /// Holds back a character that the next piece may complete.
  std::string feed(std::string_view bytes);
  std::string finish();

 private:
  std::string held_;
};

/// Keeps the start and the end of a text of any length.
class Excerpt {
 public:
  /// In characters.
  explicit Excerpt(std::size_t head = std::size_t{64} * 1024,
                   std::size_t tail = std::size_t{448} * 1024)
      : head_room_(head), tail_room_(tail) {}

  void add(std::string_view valid_text);
  bool truncated() const { return dropped_ > 0 || tail_length_ > tail_room_; }
  /// With a line that says how much is left out.
  std::string text();

 private:
  void trim_tail();

  std::size_t head_room_, tail_room_;
  std::string head_, tail_;
  std::size_t tail_length_ = 0, dropped_ = 0;
};

}  // namespace proctor::shell
