#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "features/review/rubric/action.h"

namespace proctor::review {

/// How a model is asked to write a finding.
extern const std::string_view finding_format;

/// The code with a number before each line, as models miscount.
std::string numbered(std::string_view code);

/// The action in a model's reply, which may be fenced, among prose, or cut off. Findings that are
/// unfinished or unusable are left out, and so is an unfinished patch. Nothing if there is no JSON.
std::optional<Action> action_in_reply(std::string_view reply);

}  // namespace proctor::review
