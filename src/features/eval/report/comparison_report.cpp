#include "features/eval/report/comparison_report.h"

#include "core/base/text.h"
#include "features/eval/report/markup.h"
#include "features/eval/report/page.h"

namespace proctor::report {
namespace {

std::string estimate_figure(std::string_view label, const Estimate& estimate) {
  return figure(label, fixed(estimate.mean, 4), "95%: " + range_of(estimate));
}

std::string side_panel(std::string_view letter, const RunComparison::Side& side) {
  std::string out =
      cat("<section class=\"card\"><h2>Only ", letter, " solves ", side.only_solves.size(),
          "</h2><p class=\"dim\">", escaped(side.path), ". Samples: ", side.samples, '.');
  if (side.unpaired > 0)
    out += cat(" Problems left out, as only it has them: ", side.unpaired, '.');
  if (side.judge_errors > 0) out += cat(" Judge errors left out: ", side.judge_errors, '.');
  out += "</p><ul>";
  for (const std::string& id : side.only_solves) out += cat("<li>", escaped(id), '\n');
  return out + "</ul></section>";
}

}  // namespace

std::string comparison_page(const RunComparison& comparison) {
  const Page page;
  const auto& [a, b, problems, difference] = comparison;
  return cat(page.opening("compare", cat(a.path, " (A) and ", b.path, " (B)")),
             "<div class=\"figures\">", estimate_figure("pass@1 of A", a.pass_at_1),
             estimate_figure("pass@1 of B", b.pass_at_1), estimate_figure("B − A", difference),
             figure("problems in both", cat(problems), comparison.conclusion()),
             "</div><div class=\"panels\">", side_panel("A", a), side_panel("B", b), "</div>",
             page.closing(false));
}

}  // namespace proctor::report
