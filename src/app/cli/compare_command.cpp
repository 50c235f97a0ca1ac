#include <algorithm>

#include "app/cli/batch_flags.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "features/eval/comparison.h"
#include "features/eval/report/comparison_report.h"
#include "features/eval/report/output_file.h"
#include "features/eval/report/page.h"

namespace proctor::cli {
namespace {

std::string estimate_line(std::string_view label, const Estimate& estimate, std::string_view rest) {
  return cat(paint(Colour::bold, padded(label, 8) + padded(fixed(estimate.mean, 4), 9)),
             paint(Colour::dim, cat("(95%: ", report::range_of(estimate), ')')), "  ",
             printable(rest), '\n');
}

std::string side_lines(std::string_view letter, const RunComparison::Side& side) {
  constexpr std::size_t most_listed = 40;
  const std::vector<std::string>& ids = side.only_solves;
  const auto listed = static_cast<std::ptrdiff_t>(std::min(ids.size(), most_listed));
  std::string text = cat("only ", letter, " solves ", ids.size(), ids.empty() ? "" : ": ",
                         printable(join({ids.begin(), ids.begin() + listed}, ", ")),
                         ids.size() > most_listed ? ", … (--json lists all)\n" : "\n");
  if (side.unpaired > 0) {
    text += cat("left out: ", counted(side.unpaired, "problem"), " that only ", letter, " has\n");
  }
  if (side.judge_errors > 0) {
    text += cat("left out: ", counted(side.judge_errors, "judge error"), " of ", letter, '\n');
  }
  return text;
}

class CompareCommand : public Command {
 public:
  CompareCommand()
      : Command("compare", "Tell whether one run of eval did better than another, and where",
                "proctor compare before.jsonl after.jsonl") {}

  void declare(Flags& flags) override {
    flags.required("A", "FILE", a_, "What `eval --out` wrote for one run");
    flags.required("B", "FILE", b_, "The same for the other");
    flags.option("--report", "FILE", report_, "Also write an HTML page");
  }

  ExitCode run() override {
    const RunComparison result = compare_runs(a_, b_);
    if (report_) {
      report::OutputFile("--report", *report_, {a_, b_}).write(report::comparison_page(result));
    }
    if (json) {
      print_json(to_json(result));
    } else {
      print(cat("pass@1 on the ", counted(result.problems, "problem"), " that both have\n",
                estimate_line("A", result.a.pass_at_1, a_),
                estimate_line("B", result.b.pass_at_1, b_),
                estimate_line("B - A", result.difference, result.conclusion()),
                side_lines("A", result.a), side_lines("B", result.b)));
    }
    return exit_passed;
  }

 private:
  std::string a_, b_;
  std::optional<std::string> report_;
};

}  // namespace

std::unique_ptr<Command> make_compare_command() { return std::make_unique<CompareCommand>(); }

}  // namespace proctor::cli
