#pragma once

#include "features/hosting/hosted_session.h"
#include "services/agent/shell.h"

namespace proctor::hosting {

/// A session's default shell, as a run's agent uses it.
class AgentShell : public agent::Shell {
 public:
  AgentShell(HostedSession& session, std::string run) : session_(session), run_(std::move(run)) {}

  Result run(const Command& command) override;
  void restart() override { session_.sandbox()->restart_shell(); }

 private:
  HostedSession& session_;
  std::string run_;
};

}  // namespace proctor::hosting
