#pragma once

#include "app/cli/mcp/protocol.h"
#include "features/challenge/records.h"
#include "services/request/order.h"

namespace proctor::cli::mcp {

/// What the tools work with. It outlives them.
struct Workbench {
  Judge& judge;
  request::Orders& orders;
  challenge::Records& records;
  RunSettings settings;
  std::function<Value()> doctor;
};

/// None of them shows a withheld test, so `challenge reveal` is left to the learner.
std::vector<Tool> make_tools(Workbench& bench);

}  // namespace proctor::cli::mcp
