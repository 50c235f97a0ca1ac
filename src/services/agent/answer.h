#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/value/value.h"

namespace proctor::agent {

struct Answer {
  Value value;
  std::string summary;                ///< What the model said around the value.
  std::vector<std::string> problems;  ///< Empty if the value fits.
};

/// Finds the value in a model's last words: alone, in a Markdown fence, or amid prose. Of several,
/// the last that fits the schema is taken.
Answer read_answer(std::string_view text, const Value& schema);

}  // namespace proctor::agent
