#pragma once

#include <string>

#include "features/solve/attempt.h"

namespace proctor::solve {

/// What the agent is told. `folder` is the exercise's, as its shell sees it. An agent that is a
/// program of the user's prints its claim, as it has no final answer to give.
std::string task_text(const Assignment& assignment, const std::string& folder, bool prints_claim);

/// The JSON Schema of the agent's final answer.
Value claim_schema();

}  // namespace proctor::solve
