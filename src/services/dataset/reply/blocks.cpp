#include "services/dataset/reply/blocks.h"

#include <algorithm>
#include <cctype>
#include <optional>

#include "core/base/text.h"
#include "services/dataset/fence.h"
#include "services/dataset/reply/mask.h"

namespace proctor::reply {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// Three or more backticks or tildes.
struct Fence {
  std::size_t at, width;           ///< In the text.
  std::string_view before, after;  ///< The rest of its line.
  std::size_t line_start() const { return at - before.size(); }
  std::size_t line_end() const { return at + width + after.size(); }
  bool starts_line() const { return trim(before).empty(); }
};

std::vector<Fence> find_fences(std::string_view text) {
  const std::string mask = masked(text);
  std::vector<Fence> fences;
  for (const std::string_view line : split(mask, '\n')) {
    const auto start = static_cast<std::size_t>(line.data() - mask.data());
    const std::string_view original = text.substr(start, line.size());
    const bool tildes = trim(line).starts_with("~~~");
    const std::string_view marks = tildes ? "~~~" : "```";
    for (std::size_t at = line.find(marks); at != npos;) {
      const std::size_t end = std::min(line.find_first_not_of(marks.front(), at), line.size());
      fences.push_back({start + at, end - at, original.substr(0, at), original.substr(end)});
      at = line.find(marks, end);
    }
  }
  return fences;
}

std::string_view first_word(std::string_view info) {
  info = trim(info);
  const auto end = std::ranges::find_if_not(info, [](char next) {
    return std::isalnum(static_cast<unsigned char>(next)) != 0 || contains("+#-_", {&next, 1});
  });
  return {info.begin(), end};
}

// Whether the fence can only open a block. Words may follow a closing fence too, but not this way.
bool has_tag(const Fence& fence) {
  const std::string_view word = first_word(fence.after);
  return !word.empty() && fence.after.starts_with(word) &&
         (word == trim(fence.after) || language_tagged(word) != nullptr);
}

std::string unindented(std::string_view code, std::size_t indent) {
  const std::vector<std::string_view> lines = split(code, '\n');
  std::string out;
  for (const std::string_view& line : lines) {
    out += line.substr(std::min({indent, line.size(), line.find_first_not_of(" \t")}));
    if (&line != &lines.back()) out += '\n';
  }
  return out;
}

// The indent of a fence in a list ("1. ```"), which its lines share; none after prose.
std::size_t indent_of(const Fence& fence) {
  return fence.before.find_first_not_of(" \t-*.0123456789") == npos ? fence.before.size() : 0;
}

// A block in a quotation has the marks of its fence on every line, but none on some empty ones.
std::string unquoted(std::string_view code, std::string_view marks) {
  std::string out;
  for (std::string_view line : split(code, '\n')) {
    const auto own = std::ranges::mismatch(line, marks).in1;
    out += cat(std::string_view(own, line.end()), '\n');
  }
  out.pop_back();
  return out;
}

bool is_quoted(const Fence& fence) {
  return contains(fence.before, ">") && fence.before.find_first_not_of(" \t>") == npos;
}

std::size_t end_of_code(const Fence& closing) {
  return closing.starts_line() || is_quoted(closing) ? closing.line_start() : closing.at;
}

// Where the prompt opened the fence, the answer starts inside it.
bool starts_in_a_block(std::string_view text, const std::vector<Fence>& fences) {
  const std::string_view before = trim_end(text.substr(0, fences.front().at));
  if (before.empty() || has_tag(fences.front()) || is_quoted(fences.front()) ||
      contains(".:!", before.substr(before.size() - 1))) {
    return false;
  }
  return fences.size() % 2 == 1 || has_tag(fences[1]);
}

Block block_on_one_line(std::string_view content) {
  const std::string_view word = first_word(content);
  content = trim(content);
  if (language_tagged(word) == nullptr) return {"", std::string(content)};
  return {lower(word), std::string(trim(content.substr(word.size())))};
}

}  // namespace

std::vector<Block> fenced_blocks(std::string_view text) {
  const std::vector<Fence> fences = find_fences(text);
  std::vector<Block> blocks;
  auto open = fences.begin();
  if (open != fences.end() && starts_in_a_block(text, fences)) {
    blocks.push_back({"", std::string(text.substr(0, end_of_code(*open++)))});
  }
  while (open != fences.end()) {
    const auto close = std::find_if(open + 1, fences.end(), [&](const Fence& fence) {
      return fence.width >= open->width && text[fence.at] == text[open->at];
    });
    const bool closed = close != fences.end();
    if (closed && close->at < open->line_end()) {
      const std::size_t start = open->at + open->width;
      blocks.push_back(block_on_one_line(text.substr(start, close->at - start)));
      open = close + 1;
    } else if (!open->starts_line() && !trim(open->after).empty() && !has_tag(*open)) {
      ++open;  // Prose that mentions a fence.
    } else {
      const std::size_t start = std::min(open->line_end() + 1, text.size());
      const std::size_t end = closed ? end_of_code(*close) : text.size();
      const std::string_view code = text.substr(start, end - start);
      blocks.push_back({lower(first_word(open->after)), is_quoted(*open)
                                                            ? unquoted(code, open->before)
                                                            : unindented(code, indent_of(*open))});
      // A model that forgets to close a block still opens the next.
      open = closed && !has_tag(*close) ? close + 1 : close;
    }
  }
  return blocks;
}

}  // namespace proctor::reply
