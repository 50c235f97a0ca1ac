#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/language/language.h"

// The one rule that takes code from what a model wrote, for `eval`, requests and rewards.
namespace proctor {

/// The code in `text`, which may be a chat reply or plain source. Reasoning and end tokens are
/// never part of it. Of several fenced blocks it is the last that holds a solution: one that
/// defines any of `names` comes first, and an example of use or of output last. Plain source is
/// left as it is.
std::string code_in(std::string_view text, const Language& language,
                    const std::vector<std::string>& names = {});

/// The language that the fence around that code names, or null.
const Language* language_in(std::string_view text);

/// The language that a fence's tag ("py", "C++", "python3") means, or null.
const Language* language_tagged(std::string_view tag);

bool is_name_character(char character);

}  // namespace proctor
