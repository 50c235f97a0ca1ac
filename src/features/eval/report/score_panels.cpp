#include "features/eval/report/score_panels.h"

#include <algorithm>

#include "core/base/text.h"
#include "features/eval/report/markup.h"
#include "features/eval/report/page.h"

namespace proctor::report {
namespace {

template <typename Content>
std::string number_cell(const Content& content) {
  return cat("<td class=\"number\">", content);
}

std::string group_table(const Groups::OfField& field, const std::vector<std::size_t>& ks) {
  std::vector<ScoreName> columns;
  for (const ScoreName& score : score_names(ks)) {
    const auto has_it = [&](const auto& group) {
      return group.second->pass_at(score.k, score.cases).has_value();
    };
    if (std::ranges::any_of(field.groups, has_it)) columns.push_back(score);
  }
  std::string out = cat("<section class=\"card groups\" tabindex=\"0\"><h2>By ",
                        escaped(field.field), "</h2><table><tr class=\"dim\"><td>");
  const auto heading = [&](std::string_view text) {
    out += cat("<th class=\"number\" scope=\"col\">", text);
  };
  heading("problems");
  heading("samples");
  for (const ScoreName& score : columns) heading(score.label);
  heading("95% interval of pass@1");
  for (const auto& [label, scores] : field.groups) {
    out += cat("\n<tr><th class=\"wide\" scope=\"row\">", escaped(label),
               number_cell(scores->problems.size()), number_cell(scores->samples));
    for (const ScoreName& score : columns) {
      const std::optional<double> chance = scores->pass_at(score.k, score.cases);
      out += number_cell(chance ? fixed(*chance, 4) : "");
    }
    const std::optional<Estimate> first = scores->pass_at_1();
    out += number_cell(first ? range_of(*first) : "");
  }
  return out + "</table></section>";
}

}  // namespace

std::string bar_row(std::string_view label, std::size_t count, std::size_t most,
                    std::string_view tone) {
  return cat("<tr><th scope=\"row\">", label, "<td class=\"wide\"><progress class=\"", tone,
             "\" max=\"", std::max<std::size_t>(most, 1), "\" value=\"", count, "\"></progress>",
             number_cell(count), '\n');
}

std::map<std::string_view, std::size_t> status_counts(const Tally& tally) {
  std::map<std::string_view, std::size_t> counts;
  for (const auto& [status, count] : tally.statuses) counts[name(status)] = count;
  if (tally.judge_errors() > 0) counts["judge_error"] = tally.judge_errors();
  return counts;
}

std::string score_figures(const Scores& scores, const std::vector<std::size_t>& ks) {
  std::string out;
  for (const auto& [label, k, cases] : score_names(ks)) {
    const std::optional<double> chance = scores.pass_at(k, cases);
    if (!chance) continue;
    const bool has_interval = k == 1 && cases == Scores::Cases::all;
    out += figure(label, fixed(*chance, 4),
                  has_interval ? "95%: " + range_of(scores.pass_at_1().value()) : "");
  }
  return out;
}

std::string status_panel(const Tally& tally) {
  const std::size_t samples = tally.scores.samples;
  std::string rows = bar_row("passed", tally.scores.passed, samples, "good");
  for (const auto& [status, count] : status_counts(tally)) {
    if (status != "passed") rows += bar_row(status, count, samples, "bad");
  }
  return cat("<section class=\"card\"><h2>Statuses</h2><table>", rows, "</table><p class=\"dim\">",
             tally.sealed, " of ", samples, " verdicts are sealed.",
             tally.judge_errors() > 0 ? " Judge errors do not count in pass@k." : "",
             "</p></section>");
}

std::string signal_panel(const Tally& tally) {
  if (tally.signals.empty()) return "";
  std::string out = "<section class=\"card\"><h2>Signals</h2><table>";
  for (const auto& [kind, count] : tally.signals) {
    out += bar_row(escaped(kind), count, tally.scores.samples, "bad");
  }
  return out +
         "</table><p class=\"dim\">Samples that seemed to try to cheat. A signal never decides the "
         "status. Search for its kind below.</p></section>";
}

std::string group_tables(const Groups& groups, const std::vector<std::size_t>& ks) {
  std::string out;
  for (const Groups::OfField& field : groups.sorted()) out += group_table(field, ks);
  return out;
}

std::string problem_table(const Scores& scores, const ProblemSet& problems) {
  std::multimap<double, std::string> hardest_first;
  for (const auto& [index, own] : scores.problems) {
    if (own.judged == 0) continue;
    hardest_first.emplace(pass_at_k(own.judged, own.passed, 1),
                          cat("<tr><td class=\"wide\">", escaped(problems.entries()[index].id),
                              number_cell(own.passed), " of ", own.judged, " passed\n"));
  }
  std::string out = "<details class=\"card\"><summary>Problems, the hardest first</summary><table>";
  for (const auto& [chance, row] : hardest_first) out += row;
  return out + "</table></details>";
}

}  // namespace proctor::report
