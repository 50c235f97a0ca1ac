#include "services/agent/output.h"

#include <algorithm>

#include "core/base/text.h"

namespace proctor::agent {
namespace {

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; }

}  // namespace

void Excerpt::add(std::string_view data) {
  total_ += data.size();
  const std::string_view start = data.substr(0, head_size_ - head_.size());
  head_ += start;
  tail_ += data.substr(start.size());
  if (tail_.size() > 2 * tail_size_) tail_.erase(0, tail_.size() - tail_size_);
}

std::string Excerpt::text() const {
  if (total_ <= head_size_ + tail_size_) return valid_text(head_ + tail_);
  std::string rest = head_;
  const std::string head = take_whole_characters(rest);
  std::string_view tail = std::string_view(tail_).substr(tail_.size() - tail_size_);
  for (int cut = 0; cut < 3 && !tail.empty() && is_continuation(tail.front()); ++cut) {
    tail.remove_prefix(1);
  }
  return cat(valid_text(head), "\n[… ", total_ - head.size() - tail.size(), " bytes not shown …]\n",
             valid_text(tail));
}

std::string valid_text(std::string_view bytes) {
  std::string out;
  out.reserve(bytes.size());
  while (!bytes.empty()) {
    const char32_t character = take_character(bytes);
    append_character(out, character >> 11U == 0x1B ? 0xFFFD : character);
  }
  return out;
}

std::string take_whole_characters(std::string& bytes) {
  std::size_t end = bytes.size();
  for (std::size_t back = 1; back <= std::min<std::size_t>(3, bytes.size()); ++back) {
    if (is_continuation(bytes[bytes.size() - back])) continue;
    const auto lead = static_cast<unsigned char>(bytes[bytes.size() - back]);
    const std::size_t length = lead < 0xC0 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (length > back) end -= back;
    break;
  }
  std::string whole = bytes.substr(0, end);
  bytes.erase(0, end);
  return whole;
}

}  // namespace proctor::agent
