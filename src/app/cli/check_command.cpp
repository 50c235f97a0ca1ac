#include "app/cli/judging_flags.h"
#include "app/cli/proof_text.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "features/solve/series.h"

namespace proctor::cli {
namespace {

Value document_of(const std::string& slug, const solve::Proof& proof) {
  return Value::Map{{"schema", 1},
                    {"exercise", slug},
                    {"ok", proof.holds()},
                    {"history", proof.recorded ? "recorded" : "folder"},
                    {"findings", to_json(proof.findings)},
                    {"notes", Value::strings(proof.notes)},
                    {"verdict", to_json(proof.verdict, Reveal::full)}};
}

class CheckCommand : public Command {
 public:
  CheckCommand()
      : Command("check", "Judge the output of solve again, and check the agent's claim",
                "proctor check output") {}

  void declare(Flags& flags) override {
    flags.required("folder", "DIR", request_.folder,
                   "The output of solve, for one exercise or several");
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
    const bool is_series = solve::is_series(request_.folder);
    const auto all =
        is_series ? solve::check_series(request_) : std::vector{solve::check(request_)};
    Value::List documents;
    std::size_t holding = 0;
    for (const auto& [slug, proof] : all) {
      holding += proof.holds() ? 1 : 0;
      documents.push_back(document_of(slug, proof));
      if (!json) print(proof_text(proof, slug) + (is_series ? "\n" : ""));
    }
    const bool ok = holding == all.size();
    if (json) {
      print_json(is_series ? Value::Map{{"schema", 1},
                                        {"ok", ok},
                                        {"solved", holding},
                                        {"total", all.size()},
                                        {"exercises", documents}}
                           : documents.front());
    } else if (is_series) {
      print(cat(holding, " of ", all.size(), " exercises hold\n"));
    }
    return ok ? exit_passed : exit_not_passing;
  }

 private:
  solve::CheckRequest request_;
  std::optional<std::string> data_;
  JudgingFlags judging_;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace proctor::cli
