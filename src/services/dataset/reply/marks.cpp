#include "services/dataset/reply/marks.h"

#include <algorithm>
#include <array>
#include <string>

#include "core/base/text.h"
#include "services/dataset/reply/mask.h"

namespace proctor::reply {
namespace {

constexpr std::size_t npos = std::string_view::npos;

struct Pair {
  std::string_view opening, closing;
};

constexpr std::array reasoning_pairs = {Pair{"<think>", "</think>"},
                                        Pair{"<thinking>", "</thinking>"},
                                        Pair{"<reasoning>", "</reasoning>"},
                                        Pair{"[think]", "[/think]"},
                                        Pair{"<|begin_of_thought|>", "<|end_of_thought|>"},
                                        Pair{"<|channel|>analysis", "<|channel|>final<|message|>"}};

constexpr std::array answer_pairs = {Pair{"<answer>", "</answer>"},
                                     Pair{"<solution>", "</solution>"},
                                     Pair{"<|begin_of_solution|>", "<|end_of_solution|>"},
                                     Pair{"[python]", "[/python]"}, Pair{"<code>", "</code>"}};

constexpr std::array<std::string_view, 13> end_tokens = {
    "<|im_end|>",           "<|endoftext|>", "<|end_of_text|>",
    "<|eot_id|>",           "<|EOT|>",       "<|end|>",
    "<|return|>",           "</s>",          "<eos>",
    "<end_of_turn>",        "</answer>",     "<|user|>",
    "<｜end▁of▁sentence｜>"};

// Alone, an opening tag counts only at the start of a line: `List<Answer>` is code.
std::size_t find_at_line_start(std::string_view text, std::string_view tag) {
  for (std::size_t at = text.find(tag); at != npos; at = text.find(tag, at + 1)) {
    const std::size_t before = text.substr(0, at).find_last_not_of(" \t");
    if (before == npos || text[before] == '\n') return at;
  }
  return npos;
}

}  // namespace

std::string_view after_reasoning(std::string_view text) {
  for (const auto& [opening, closing] : reasoning_pairs) {
    const std::string plain = lower(text);
    if (!contains(plain, opening) && !contains(plain, closing)) continue;
    std::size_t end = lower(masked(text)).rfind(closing);
    // Stray quotes in the reasoning may have hidden its end.
    if (end == npos && trim(plain).starts_with(opening)) end = plain.rfind(closing);
    if (end != npos) text.remove_prefix(end + closing.size());
    text = text.substr(0, find_at_line_start(lower(masked(text)), opening));
  }
  return text;
}

std::optional<std::string_view> tagged_answer(std::string_view text) {
  const std::string mask = lower(masked(text));
  for (const auto& [opening, closing] : answer_pairs) {
    const std::size_t end = mask.rfind(closing);
    const std::size_t start =
        end == npos ? find_at_line_start(mask, opening) : mask.substr(0, end).rfind(opening);
    if (start == npos) continue;
    std::string_view answer = text.substr(0, end).substr(start + opening.size());
    // One space sets the answer off from its tag; more are an indent.
    if (answer.starts_with(' ') && !answer.starts_with("  ")) answer.remove_prefix(1);
    return answer;
  }
  return std::nullopt;
}

std::string_view before_end_of_text(std::string_view text) {
  for (const std::string_view token : {"<|endoftext|>", "<|end_of_text|>", "<eos>"}) {
    if (!contains(text, token)) continue;
    const std::string mask = masked(text);
    text = text.substr(0, mask.find(token, mask.find("```")));
  }
  return text;
}

std::string_view before_end_token(std::string_view text) {
  const std::string mask = masked(text);
  for (const std::string_view token : end_tokens) text = text.substr(0, mask.find(token));
  return text;
}

}  // namespace proctor::reply
