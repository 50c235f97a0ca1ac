#pragma once

#include "features/solve/history.h"
#include "features/solve/own_agent.h"
#include "services/agent/agent.h"

namespace proctor::solve {

struct Assignment {
  const Spec& spec;
  const Language& language;
  Withheld withheld;
  std::string instructions;
  std::vector<std::string> signatures;
  std::vector<std::string> hidden;  ///< From the agent's shell.
  std::string python;               ///< For that shell; empty for the one on PATH.
};

struct Solver {
  model::Endpoint endpoint;
  agent::Limits limits;
  agent::Hooks hooks;
  std::stop_token cancel;
  std::optional<OwnAgent> own;  ///< In place of the endpoint and the limits.
};

struct AgentWork {
  agent::Outcome outcome;
  model::Usage usage;
  Value::List steps;
  History history;
  Solution solution;
  std::string why_no_solution;  ///< Empty if the agent left one.
};

/// Lets the agent work in a session of its own. However this ends, the session is stopped and its
/// workspace removed.
AgentWork attempt(const Assignment& assignment, const Solver& solver, Examiner& examiner);

}  // namespace proctor::solve
