#pragma once

#include "features/review/environments/connection.h"
#include "services/agent/model/chat.h"

namespace proctor::review {

struct BaselineSettings {
  model::Endpoint endpoint;
  int max_steps = 3;
  double temperature = 0;
  int max_tokens = 900;
};

/// Lets the model review one task, and gives that task's part of the report. A fault of the model
/// or the environment ends the task, and is its `error`.
Value play_task(Connection& environment, const std::string& task_id,
                const BaselineSettings& settings);

}  // namespace proctor::review
