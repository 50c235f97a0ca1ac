#pragma once

#include <condition_variable>
#include <list>
#include <map>
#include <mutex>

#include "services/shell/proxy.h"
#include "services/shell/shell.h"

namespace proctor::shell {

/// A session between a start and a stop: its box, proxy and shells. Commands that are under way
/// share it.
class Machine {
 public:
  Machine(const Spec& spec, const Workspace& files, const AllowList& allowed);

  /// `script` stands for the command's text. In a new shell, `prelude` comes before it.
  Result run(const Command& command, const std::string& prelude, const std::string& script);
  void restart(const std::string& name);
  bool is_lost() { return box_.is_lost(); }
  void close() { box_.close(); }

 private:
  struct Slot {
    std::shared_ptr<Shell> shell;
    std::list<int> queue;  ///< The first has the shell.
  };
  struct Turn;
  class Transcript;

  Result run_in(Shell& shell, const Command& command, const std::string& script,
                Transcript& transcript);

  sandbox::ShellBox box_;
  std::optional<Proxy> proxy_;
  std::string setup_;
  std::mutex mutex_;
  std::condition_variable turn_ended_;
  std::map<std::string, Slot> slots_;
};

}  // namespace proctor::shell
