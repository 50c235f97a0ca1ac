#include <map>

#include "app/cli/batch_flags.h"
#include "app/cli/progress_bar.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "features/eval/audit/audit.h"

namespace proctor::cli {
namespace {

struct Totals {
  Value::List findings;
  std::map<ProblemFlaw::Kind, std::size_t> kinds;
  std::size_t doubtful = 0, without_reference = 0, mutants = 0, survivors = 0, judge_errors = 0;
};

class AuditCommand : public Command {
 public:
  AuditCommand()
      : Command("audit", "Find the problems of a data set whose tests cannot be trusted",
                "proctor audit --problems HumanEval.jsonl.gz") {}

  void declare(Flags& flags) override { batch_.declare(flags); }

  ExitCode run() override {
    AuditOptions options{batch_.job_count(), batch_.judging.settings(), batch_.preparation()};
    // A problem that cannot be sealed is a finding, not a reason to refuse it.
    if (options.settings.integrity == Integrity::sealed) options.settings.integrity.reset();
    Judge judge(batch_.options());
    const ProblemSet problems(batch_.problems, batch_.reading());
    judge.toolchain(language_named("python"));
    judge.isolation();

    ProgressBar bar(problems.entries().size());
    options.on_progress = [&](std::size_t done) { bar.draw(done); };
    const std::vector<AuditResult> results = audit_problems(judge, problems, options);
    bar.clear();

    Totals totals;
    for (std::size_t index = 0; index < results.size(); ++index) {
      report(problems.entries()[index], results[index], totals);
    }
    if (json) {
      print_json(Value::Map{{"problems", results.size()},
                            {"findings", totals.findings},
                            {"problems_without_reference", totals.without_reference},
                            {"mutants", totals.mutants},
                            {"surviving_mutants", totals.survivors},
                            {"judge_errors", totals.judge_errors}});
    } else {
      print_totals(results.size(), totals);
    }
    if (totals.judge_errors > 0) return exit_cannot_judge;
    return totals.findings.empty() ? exit_passed : exit_not_passing;
  }

 private:
  void report(const ProblemSet::Entry& entry, const AuditResult& result, Totals& totals) const {
    if (!result.judge_error.empty()) {
      ++totals.judge_errors;
      return print_error(cat("could not audit problem ", entry.id, ": ", result.judge_error));
    }
    totals.doubtful += result.audit.findings.empty() ? 0 : 1;
    totals.without_reference += result.audit.has_reference ? 0 : 1;
    totals.mutants += result.audit.mutants;
    totals.survivors += result.audit.survivors;
    for (const auto& [kind, detail] : result.audit.findings) {
      ++totals.kinds[kind];
      totals.findings.emplace_back(Value::Map{
          {"task_id", entry.given_id}, {"kind", proctor::name(kind)}, {"detail", detail}});
      if (json) continue;
      print(cat(paint(Colour::bold, printable(entry.id)), "  ",
                paint(Colour::red, proctor::name(kind)), "  ", printable(detail), '\n'));
    }
  }

  static void print_totals(std::size_t problems, const Totals& totals) {
    std::string text = cat(totals.findings.empty() ? "" : "\n", "Findings in ", totals.doubtful,
                           " of ", counted(problems, "problem"), '\n');
    for (const auto& [kind, count] : totals.kinds) {
      text += cat("  ", padded(proctor::name(kind), 18), count, '\n');
    }
    if (totals.mutants > 0) {
      text += cat("The tests caught ", totals.mutants - totals.survivors, " of ",
                  counted(totals.mutants, "mutant"), '\n');
    }
    if (totals.without_reference > 0) {
      text += cat("No reference to run or mutate in ", counted(totals.without_reference, "problem"),
                  '\n');
    }
    print(text);
  }

  BatchFlags batch_;
};

}  // namespace

std::unique_ptr<Command> make_audit_command() { return std::make_unique<AuditCommand>(); }

}  // namespace proctor::cli
