#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "core/base/units.h"
#include "core/value/value.h"

namespace proctor::agent {

/// The lasting bash in which the agent's commands run.
class Shell {
 public:
  struct Command {
    std::string text;
    Seconds timeout;
    std::stop_token stop;
    /// Takes all output as it comes, with "stdout" or "stderr". The agent keeps what it needs.
    std::function<void(std::string_view stream, std::string_view data)> on_output;
    int step = 0;  ///< The `n` that its step will have.
  };

  struct Result {
    std::optional<int> exit_code;  ///< Unset if the command was stopped.
    bool timed_out = false;
    Value::Map details;  ///< Added to the step's `shell` object: `files` and `more`.
  };

  virtual ~Shell() = default;
  virtual Result run(const Command& command) = 0;
  virtual void restart() = 0;
};

}  // namespace proctor::agent
