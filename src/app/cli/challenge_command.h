#pragma once

#include "app/cli/judging_flags.h"
#include "features/challenge/records.h"

namespace proctor::cli {

/// What the commands under `proctor challenge` share.
class ChallengeCommand : public Command {
 public:
  using Command::Command;

 protected:
  void declare_folder(Flags& flags);
  void declare_data(Flags& flags);

  std::string folder() const { return folder_.value_or("."); }
  std::string data_folder() const;
  challenge::Records& records();  ///< Opens the store.

  /// Hides the store and the learner's folder from the solution.
  JudgeOptions judge_options(const JudgingFlags& judging) const;

  std::optional<std::string> folder_;

 private:
  std::optional<std::string> data_;
  std::optional<store::Database> database_;
  std::optional<challenge::Records> records_;
};

std::unique_ptr<Command> make_challenge_new_command();
std::unique_ptr<Command> make_challenge_show_command();
std::unique_ptr<Command> make_challenge_test_command();
std::unique_ptr<Command> make_challenge_submit_command();
std::unique_ptr<Command> make_challenge_reveal_command();
std::unique_ptr<Command> make_challenge_list_command();
std::unique_ptr<Command> make_challenge_stats_command();

/// "assistant-authored tests", "tests by Exercism".
std::string authorship(std::string_view author);

}  // namespace proctor::cli
