#include "core/base/excerpt.h"

#include <algorithm>
#include <utility>

#include "core/base/text.h"

namespace proctor {
namespace {

constexpr std::string_view replacement = "\xEF\xBF\xBD";

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; }

struct Sequence {
  std::size_t wanted;  ///< 0 if no character starts with this byte.
  std::size_t valid;   ///< How many of its bytes are there and right; at least 1.
};

Sequence examine(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes[0]);
  if (lead < 0xC2 || lead > 0xF4) return {0, 1};
  Sequence sequence{lead < 0xE0 ? 2U : lead < 0xF0 ? 3U : 4U, 1};
  // The second byte rules out overlong forms, surrogates, and what lies past U+10FFFF.
  unsigned least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  unsigned most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  for (; sequence.valid < std::min(sequence.wanted, bytes.size()); ++sequence.valid) {
    const auto byte = static_cast<unsigned char>(bytes[sequence.valid]);
    if (byte < std::exchange(least, 0x80) || byte > std::exchange(most, 0xBF)) break;
  }
  return sequence;
}

}  // namespace

std::string TextDecoder::feed(std::string_view bytes) {
  const std::string whole = std::exchange(held_, "").append(bytes);
  std::string text;
  for (std::string_view rest = whole; !rest.empty();) {
    const auto* other = std::ranges::find_if(rest, [](unsigned char byte) { return byte >= 0x80; });
    text.append(rest.begin(), other);
    rest = {other, rest.end()};
    if (rest.empty()) break;
    const auto [wanted, valid] = examine(rest);
    if (valid < wanted && valid == rest.size()) {
      held_ = rest;
    } else {
      text += valid == wanted ? rest.substr(0, valid) : replacement;
    }
    rest.remove_prefix(valid);
  }
  return text;
}

std::string TextDecoder::finish() {
  return std::string(std::exchange(held_, "").empty() ? "" : replacement);
}

std::string valid_text(std::string_view bytes) {
  TextDecoder decoder;
  const std::string whole = decoder.feed(bytes);
  return whole + decoder.finish();
}

std::size_t Excerpt::length(std::string_view text) const {
  if (unit_ == Unit::bytes) return text.size();
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

// The size of the first `count` units. Lowers `count` by as many as there were.
std::size_t Excerpt::skip(std::string_view text, std::size_t& count) const {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool starts = starts_character(text[at]);
    if (starts && count == 0) return at;
    if ((starts || unit_ == Unit::bytes) && count > 0) --count;
  }
  return text.size();
}

void Excerpt::add(std::string_view valid_text) {
  const std::size_t fitting = skip(valid_text, head_room_);
  head_ += valid_text.substr(0, fitting);
  valid_text.remove_prefix(fitting);
  tail_ += valid_text;
  tail_length_ += length(valid_text);
  if (tail_length_ > 2 * tail_room_) trim_tail();
}

void Excerpt::trim_tail() {
  std::size_t excess = tail_length_ - std::min(tail_length_, tail_room_);
  const std::string_view gone(tail_.data(), skip(tail_, excess));
  dropped_ += length(gone);
  tail_length_ -= length(gone);
  tail_.erase(0, gone.size());
}

std::string Excerpt::text() {
  trim_tail();
  if (dropped_ == 0) return head_ + tail_;
  return cat(head_, "\n[… ", dropped_, unit_ == Unit::bytes ? " bytes" : " characters",
             " not shown …]\n", tail_);
}

}  // namespace proctor
