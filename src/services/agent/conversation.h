#pragma once

#include <string>
#include <vector>

#include "core/value/value.h"
#include "services/agent/model/chat.h"

namespace proctor::agent {

/// All that a run needs to go on after a pause, a limit or a restart. It holds no key.
/// To begin one, set the first two fields.
struct Conversation {
  std::string task;
  Value schema;  ///< Of the final answer, accepted by `check_schema`; null for plain text.

  std::vector<model::Message> messages;  ///< Those after the task.
  model::Usage usage;                    ///< In all.
  model::Usage unreported;               ///< The part that no step has carried yet.
  int steps = 0;               ///< The `n` of the last step. Raise it for a step of yours.
  bool repair_asked = false;   ///< The one second try at a fitting answer was given.
  bool calls_waiting = false;  ///< It was paused before calls that have yet to run.
};

Value save(const Conversation& conversation);

/// Throws ValueError for anything that `save` did not give.
Conversation load_conversation(const Value& saved);

}  // namespace proctor::agent
