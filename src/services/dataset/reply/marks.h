#pragma once

#include <optional>
#include <string_view>

// The tags and tokens with which chat models lay out a reply. One that stands in a string or a
// comment is no mark.
namespace proctor::reply {

/// What follows the model's reasoning: nothing, if it was cut off before it answered.
std::string_view after_reasoning(std::string_view text);

/// What the last `<answer>…</answer>`, or a pair of the kind, holds.
std::optional<std::string_view> tagged_answer(std::string_view text);

/// What precedes a token such as `<|endoftext|>` that follows a fence: the rest is run-on text.
std::string_view before_end_of_text(std::string_view text);

/// What precedes the first token that ends a turn, such as `<|im_end|>`.
std::string_view before_end_token(std::string_view text);

}  // namespace proctor::reply
