#include "features/eval/report/eval_report.h"

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "features/eval/report/markup.h"
#include "features/eval/report/page.h"
#include "features/eval/report/score_panels.h"

// Only the first page of failures is part of the document. All of them follow as inert text, from
// which the script takes a page at a time, so the browser builds few elements however many fail.
namespace proctor::report {
namespace {

constexpr std::size_t page_size = 50, most_slow = 5, write_size = 1U << 20U;
constexpr std::size_t longest_code = 20'000;

std::string duration(double milliseconds) {
  if (milliseconds >= 1000) return fixed(milliseconds / 1000, 2) + " s";
  return fixed(milliseconds, milliseconds < 10 ? 1 : 0) + " ms";
}

std::string code_of(const Candidate& attempt) {
  std::string code = attempt.text;
  for (const File& file : attempt.files) code += cat("── ", file.name, " ──\n", file.content, '\n');
  std::erase(code, '\r');
  return shorten(code, longest_code);
}

}  // namespace

void EvalReport::add(const Sample& sample, const Outcome& outcome) {
  const std::string name = cat("<b>", escaped(problems_.entries()[sample.problem].id),
                               "</b> <span class=\"dim\">sample ", ++samples_, "</span>");
  std::string time;
  if (outcome.wall) {
    const double milliseconds = milliseconds_.emplace_back(outcome.wall->count() * 1000);
    time = duration(milliseconds);
    slowest_.emplace(milliseconds, name);
    if (slowest_.size() > most_slow) slowest_.erase(std::prev(slowest_.end()));
  }
  const bool passed = outcome.status == Status::passed;
  if (passed && outcome.signals.empty()) return;
  ++failures_;
  lists_passes_ = lists_passes_ || passed;
  const std::string_view status = outcome.status ? proctor::name(*outcome.status) : "judge_error";
  std::string lines = cat("<samp>", escaped(outcome.result), "</samp>");
  for (const auto& [kind, detail] : outcome.signals) {
    lines += cat("<samp>signal ", escaped(kind), ": ", escaped(detail), "</samp>");
  }
  failure_rows_.append(
      cat("<details data-status=\"", status, "\"><summary>", name, " <span class=\"pill ",
          passed ? "good" : "bad", "\">", status, "</span> <span class=\"dim\">", time, "</span>",
          lines, "</summary><pre>\n", escaped(code_of(sample.attempt)), "</pre></details>"));
}

std::string EvalReport::timings() {
  std::string out = "<section class=\"card\"><h2>Time for a sample</h2>";
  if (milliseconds_.size() < samples_) {
    out += "<p class=\"dim\">Without resumed samples and judge errors.</p>";
  }
  if (milliseconds_.empty()) return out + "</section>";
  std::ranges::sort(milliseconds_);
  const auto rank = [&](double share) {
    const double place = std::ceil(share * static_cast<double>(milliseconds_.size()));
    return duration(milliseconds_.at(static_cast<std::size_t>(place) - 1));
  };
  out += "<table>";
  auto from = milliseconds_.begin();
  for (double bound = 1; from != milliseconds_.end(); bound *= 10) {
    const auto to = std::lower_bound(from, milliseconds_.end(), bound);
    if (to == milliseconds_.begin()) continue;
    out += bar_row(bound < 1000 ? cat("under ", fixed(bound, 0), " ms")
                                : cat("under ", fixed(bound / 1000, 0), " s"),
                   static_cast<std::size_t>(to - from), milliseconds_.size(), "plain");
    from = to;
  }
  out +=
      cat("</table><p class=\"dim\">Median ", rank(0.5), ", 90th percentile ", rank(0.9), ", 99th ",
          rank(0.99), ".</p></section><section class=\"card\"><h2>Slowest</h2><table>");
  for (const auto& [milliseconds, name] : slowest_) {
    out += cat("<tr><td class=\"wide\">", name, "<td class=\"number\">", duration(milliseconds));
  }
  return out + "</table></section>";
}

void EvalReport::write_failures(OutputFile& file, const Tally& tally) const {
  std::string out = cat("<section class=\"card\"><h2>Failures",
                        lists_passes_ ? ", and passes with a signal" : "");
  out +=
      "</h2><form id=\"filter\" hidden><input type=\"search\" "
      "name=\"words\" aria-label=\"Search\" placeholder=\"Search problems, causes and code\">"
      "<select name=\"status\" aria-label=\"Status\"><option value=\"\">Any status";
  for (const auto& [status, count] : status_counts(tally)) {
    if (status != "passed" || lists_passes_) out += cat("<option>", status);
  }
  out += cat("</select></form><p id=\"count\" class=\"dim\" role=\"status\">Showing ",
             std::min(failures_, page_size), " of ", failures_, "</p><div id=\"failures\">");
  const auto append_rows = [&](std::size_t count) {
    Spool::Position position = 0;
    for (std::size_t row = 0; row < count; ++row, position = failure_rows_.after(position)) {
      out += failure_rows_.read(position);
      if (out.size() >= write_size) file.write(std::exchange(out, ""));
    }
  };
  append_rows(std::min(failures_, page_size));
  out +=
      "</div><button id=\"more\" hidden>Show more</button></section>"
      "<script type=\"text/plain\" id=\"all\">";
  append_rows(failures_);
  file.write(out + "</script>");
}

void EvalReport::write(OutputFile& file, const Tally& tally, const Groups& groups,
                       const std::vector<std::size_t>& ks, Seconds wall) {
  const Page page;
  const Scores& scores = tally.scores;
  const std::size_t without = problems_.entries().size() - scores.problems.size();
  file.write(
      cat(page.opening("eval", title_), "<div class=\"figures\">", score_figures(scores, ks),
          figure("samples", cat(scores.samples)),
          figure(without > 0 ? cat("problems (", without, " more had no sample)") : "problems",
                 cat(scores.problems.size()), join(problems_.format_names(), ", ")),
          figure("in all", duration(wall.count() * 1000)), "</div>", group_tables(groups, ks),
          "<div class=\"panels\">", status_panel(tally), signal_panel(tally), timings(), "</div>",
          problem_table(scores, problems_)));
  if (failures_ == 0) {
    file.write("<p class=\"card\">Nothing failed.</p>");
  } else {
    write_failures(file, tally);
  }
  file.write(page.closing(failures_ > 0));
}

}  // namespace proctor::report
