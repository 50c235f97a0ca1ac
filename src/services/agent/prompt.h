#pragma once

#include "services/agent/conversation.h"

namespace proctor::agent {

/// What the model is sent for its next turn.
model::Request make_request(const Conversation& conversation);

/// Tells the model why its answer does not fit the schema.
std::string repair_request(const std::vector<std::string>& problems);

/// Cuts the older half of the long outputs and commands down, for a model whose context is full.
/// False if nothing is left to cut.
bool make_room(Conversation& conversation);

}  // namespace proctor::agent
