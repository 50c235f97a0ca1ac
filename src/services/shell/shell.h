#pragma once

#include <string>

#include "core/sandbox/shells/shell_box.h"
#include "services/shell/session.h"

namespace proctor::shell {

/// One lasting bash. It is interactive, because such a shell survives errors and can be made to
/// give up a command; but its own streams go nowhere. For each command we put the text in a memory
/// file, and send two lines on its standard input, a socket: one sources the file with our pipes
/// as its output, and the other writes the status back.
class Shell {
 public:
  using Sink = std::function<void(Channel, std::string_view bytes)>;

  struct Outcome {
    Result::End end = Result::End::exited;
    std::optional<int> exit_code;
    std::string limit;  ///< The one that was passed.
  };

  /// `setup` is a line of bash that runs first. Does not wait.
  Shell(sandbox::ShellBox& box, const std::string& setup);

  /// Runs `script` by the timeout and the callbacks of `command`. Not from two threads at once.
  Outcome run(const std::string& script, const Command& command, const Sink& sink);

  /// Set once the shell is gone.
  const std::optional<Outcome>& ending();
  bool used() const { return sequence_ > 0; }

  /// From any thread.
  void kill() const { box_.kill(id_); }

 private:
  void send(std::string_view line) const;
  std::string status_request();
  /// Waits a little, and passes on output. Gives the outcome once there is one.
  std::optional<Outcome> step(Seconds patience, const Sink& sink);
  std::optional<int> read_status();
  void drain(const Sink& sink) const;
  void abandon(std::uint64_t since_tick);

  sandbox::ShellBox& box_;
  int id_ = 0;
  Fd socket_, script_, output_, errors_, ending_signal_;
  std::optional<Outcome> ending_;
  std::string replies_;
  std::uint64_t sequence_ = 0;
  std::string last_background_;
  std::uint64_t background_tick_ = 0;
};

/// As one word of bash.
std::string as_word(std::string_view text);

}  // namespace proctor::shell
