#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/judge/trial.h"

namespace proctor {

/// Gathers the events of a test program into cases. Where the solution shares the tests' process
/// the bytes are hostile, and only an event that carries the token counts.
class TestReport {
 public:
  enum class Ending {
    none,
    reported,    ///< `failure` says how, if it did not pass.
    own_exit,    ///< The test file is exiting, and its code decides.
    lost,        ///< The solution's process is gone.
    unsealable,  ///< `reason` says why.
    unfit,       ///< The tests can give no verdict on any solution; `reason` says why.
    missing,     ///< The tests need what `reason` names, and `remedy` installs it.
    fault,       ///< The driver has failed, before it met the solution.
  };

  /// A case that the sealed run leaves to a shared one.
  struct Deferral {
    std::string name, reason;
  };

  explicit TestReport(std::string token) : token_(std::move(token)) {}

  void hear(std::string_view frame);

  /// Whether the run ended early, and the driver can run the remaining cases by name.
  bool can_resume() const { return again_ || (resumable_ && failure && running_); }

  /// Lays `failure` on the case that was running. A file without cases becomes one, so named.
  void write_to(Trial& trial, const std::string& file_name) &&;

  Ending ending = Ending::none;
  std::optional<Failure> failure;
  std::string reason, remedy;
  std::vector<CaseResult> cases;
  std::vector<std::string> notes;
  std::vector<Signal> signals;
  std::vector<Deferral> deferred;
  bool has_namesakes = false;   ///< The solution defines names that were taken from a library.
  bool restarts_clock = false;  ///< Set by an event after which the time limit begins anew.
  bool is_preparing = false;    ///< The driver has not yet come to the solution.
  Seconds overhead{};           ///< Of the link to a sealed solution, since this was last read.

 private:
  void take(const Value& event);
  std::size_t case_named(const std::string& name);

  std::string token_;
  std::multimap<std::string, std::size_t> not_run_;
  std::optional<std::size_t> running_;
  bool ready_ = false;
  bool resumable_ = false;
  bool again_ = false;
};

}  // namespace proctor
