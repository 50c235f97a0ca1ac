#pragma once

#include <string>
#include <string_view>

namespace proctor::agent {

/// Keeps the start and the end of a text of any length.
class Excerpt {
 public:
  Excerpt(std::size_t head_size, std::size_t tail_size)
      : head_size_(head_size), tail_size_(tail_size) {}

  void add(std::string_view data);

  /// Valid UTF-8, which says how much is left out.
  std::string text() const;

 private:
  std::size_t head_size_, tail_size_, total_ = 0;
  std::string head_, tail_;
};

/// With U+FFFD for invalid bytes and surrogates, which model servers refuse.
std::string valid_text(std::string_view bytes);

/// Removes and gives the start of `bytes`, up to a last character that is not yet whole.
std::string take_whole_characters(std::string& bytes);

}  // namespace proctor::agent
