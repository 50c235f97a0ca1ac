#pragma once

#include <string>
#include <vector>

#include "core/language/language.h"

namespace proctor::solve {

struct Task {
  const Language& language;
  std::string slug, instructions;
  std::vector<std::string> signatures;
  std::string folder;  ///< As the agent's shell sees it.
  bool withholds = false;
};

/// What the agent is told.
std::string task_text(const Task& task);

/// Of its final answer: `{passed, total, approach}`.
Value claim_schema();

}  // namespace proctor::solve
