#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/language/language.h"

namespace proctor {

/// The code in a model's answer, or nothing if the text has no Markdown fence outside a string.
/// Of several blocks it takes the last that defines one of `names`, or else the longest; blocks
/// marked as `language` come first.
std::optional<std::string> fenced_code(std::string_view text, const Language& language,
                                       const std::vector<std::string>& names);

/// The same for a chat model's reply: of what follows its reasoning, the last such block whatever
/// its length, or all of it where there is no fence.
std::string code_in_reply(std::string_view reply, const Language& language,
                          const std::vector<std::string>& names);

/// Whether a line of Python starts, unindented, with the definition of a function or class `name`.
bool defines_at_top(std::string_view code, std::string_view name);

bool is_name_character(char character);

}  // namespace proctor
