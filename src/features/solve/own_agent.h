#pragma once

#include <string>
#include <vector>

#include "services/agent/agent.h"
#include "services/shell/session.h"

namespace proctor::solve {

/// The user's own agent: a command that runs in the session, in place of proctor's loop.
struct OwnAgent {
  std::string command;
  std::vector<std::string> allowed_hosts;
  std::vector<std::string> paths;  ///< What it may read, beyond its own program.
  shell::Variables variables;
  Seconds timeout{1800};

  /// Lets a session reach the hosts, and see the paths and the command's program.
  void furnish(shell::Spec& spec) const;

  /// Runs the command in `folder`, as one step. Its answer is the last claim that it printed.
  agent::Outcome run(shell::Session& session, const std::string& folder, const std::string& task,
                     const agent::Hooks& hooks, const std::stop_token& cancel) const;
};

}  // namespace proctor::solve
