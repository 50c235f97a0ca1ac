#include "app/cli/judging_flags.h"
#include "app/cli/proof_text.h"
#include "app/cli/terminal.h"
#include "features/solve/check.h"

namespace proctor::cli {
namespace {

class CheckCommand : public Command {
 public:
  CheckCommand()
      : Command("check", "Judge the output of solve again, and check the agent's claim",
                "proctor check output") {}

  void declare(Flags& flags) override {
    flags.required("folder", "DIR", request_.folder, "Holds the solution and result.json");
    flags.option("--specs", "DIR|URL", request_.specs,
                 "The exercises (those of the recorded run, or Exercism's)");
    flags.option("--data", "DIR", data_, "Where solve kept its record (the XDG state folder)");
    flags.toggle("--require-record", request_.require_record,
                 "Fail where the history is only the folder's word");
    judging_.declare(flags);
  }

  ExitCode run() override {
    request_.data = data_.value_or("");
    request_.judging = judging_.options();
    request_.settings = judging_.settings();
    const auto [slug, proof] = solve::check(request_);
    if (json) {
      print_json(Value::Map{{"schema", 1},
                            {"exercise", slug},
                            {"ok", proof.holds()},
                            {"history", proof.recorded ? "recorded" : "folder"},
                            {"findings", to_json(proof.findings)},
                            {"notes", Value::strings(proof.notes)},
                            {"verdict", to_json(proof.verdict, Reveal::full)}});
    } else {
      print(proof_text(proof, slug));
    }
    return proof.holds() ? exit_passed : exit_not_passing;
  }

 private:
  solve::CheckRequest request_;
  std::optional<std::string> data_;
  JudgingFlags judging_;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace proctor::cli
