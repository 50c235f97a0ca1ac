#include "app/cli/challenge_command.h"

#include "core/base/text.h"

namespace proctor::cli {
namespace {

class ChallengeGroup : public Command {
 public:
  ChallengeGroup()
      : Command("challenge", "Practise on public tests, and be scored on withheld ones",
                "proctor challenge new ranges --language python") {
    for (const auto make :
         {make_challenge_new_command, make_challenge_list_command, make_challenge_show_command,
          make_challenge_test_command, make_challenge_submit_command, make_challenge_reveal_command,
          make_challenge_stats_command}) {
      subcommands.push_back(make());
    }
  }

  void declare(Flags& /*flags*/) override {}

  ExitCode run() override {
    std::vector<std::string> names;
    names.reserve(subcommands.size());
    for (const auto& command : subcommands) names.emplace_back(command->name);
    throw InputError(cat("name one of ", join(names, ", "), " (see --help)"));
  }
};

}  // namespace

void ChallengeCommand::declare_folder(Flags& flags) {
  flags.option("folder", "DIR", folder_, "The challenge's folder (the current one)");
}

void ChallengeCommand::declare_data(Flags& flags) {
  flags.option("--data", "DIR", data_, "For withheld tests and attempts (~/.local/state/proctor)");
}

std::string ChallengeCommand::data_folder() const { return store::data_folder(data_.value_or("")); }

challenge::Records& ChallengeCommand::records() {
  if (!records_) {
    const std::string place = data_folder();
    records_.emplace(database_.emplace(store::database_path(place)), place);
  }
  return *records_;
}

JudgeOptions ChallengeCommand::judge_options(const JudgingFlags& judging) const {
  JudgeOptions options = judging.options();
  options.hidden = {data_folder()};
  if (exists(folder())) options.hidden.push_back(real_path(folder()));
  return options;
}

std::string authorship(std::string_view author) {
  return author == "assistant" ? "assistant-authored tests" : "tests by " + printable(author);
}

std::unique_ptr<Command> make_challenge_command() { return std::make_unique<ChallengeGroup>(); }

}  // namespace proctor::cli
