#include "features/eval/report/eval_report.h"

#include <algorithm>
#include <cmath>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "features/eval/report/markup.h"

// Only the first page of failures is part of the document. All of them follow as inert text, from
// which the script takes a page at a time, so the browser builds few elements however many fail.
namespace proctor::report {
namespace {

constexpr std::size_t page_size = 50, most_slow = 5, write_size = 1U << 20U;
constexpr std::size_t longest_code = 20'000;

struct Embedded {
  std::string_view folder, folder_digest, name, content;
};

constexpr Embedded embedded[] = {
#include "report_files.inc"
};

std::string_view asset(std::string_view name) {
  return std::ranges::find(embedded, name, &Embedded::name)->content;
}

std::string duration(double milliseconds) {
  if (milliseconds >= 1000) return fixed(milliseconds / 1000, 2) + " s";
  return fixed(milliseconds, milliseconds < 10 ? 1 : 0) + " ms";
}

std::string figure(std::string_view label, std::string_view value) {
  return cat("<div class=\"card figure\"><span>", label, "</span><b>", value, "</b></div>");
}

std::string bar_row(std::string_view label, std::size_t count, std::size_t most,
                    std::string_view tone) {
  return cat("<tr><th scope=\"row\">", label, "<td class=\"wide\"><progress class=\"", tone,
             "\" max=\"", std::max<std::size_t>(most, 1), "\" value=\"", count,
             "\"></progress><td class=\"number\">", count, '\n');
}

std::map<std::string_view, std::size_t> status_counts(const Tally& tally) {
  std::map<std::string_view, std::size_t> counts;
  for (const auto& [status, count] : tally.statuses) counts[name(status)] = count;
  if (tally.judge_errors > 0) counts["judge_error"] = tally.judge_errors;
  return counts;
}

std::string status_table(const Tally& tally) {
  std::string rows = bar_row("passed", tally.passed, tally.samples, "good");
  for (const auto& [status, count] : status_counts(tally)) {
    if (status != "passed") rows += bar_row(status, count, tally.samples, "bad");
  }
  return cat("<section class=\"card\"><h2>Statuses</h2><table>", rows, "</table><p class=\"dim\">",
             tally.sealed, " of ", tally.samples, " verdicts are sealed.",
             tally.judge_errors > 0 ? " Judge errors do not count in pass@k." : "",
             "</p></section>");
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
  if (outcome.status == Status::passed) return;
  ++failures_;
  const std::string_view status = outcome.status ? proctor::name(*outcome.status) : "judge_error";
  std::string code = shorten(sample.attempt.text, longest_code);
  std::erase(code, '\r');
  failure_rows_.append(cat("<details data-status=\"", status, "\"><summary>", name,
                           " <span class=\"pill bad\">", status, "</span> <span class=\"dim\">",
                           time, "</span><samp>", escaped(outcome.result),
                           "</samp></summary><pre>\n", escaped(code), "</pre></details>"));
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

std::string EvalReport::problem_table(const Tally& tally) const {
  std::multimap<double, std::size_t> hardest_first;
  for (std::size_t at = 0; at < tally.problems.size(); ++at) {
    const Tally::OfProblem& one = tally.problems[at];
    if (one.judged > 0) hardest_first.emplace(pass_at_k(one.judged, one.passed, 1), at);
  }
  std::string out = "<details class=\"card\"><summary>Problems, the hardest first</summary><table>";
  for (const auto& [chance, at] : hardest_first) {
    out +=
        cat("<tr><td class=\"wide\">", escaped(problems_.entries()[at].id), "<td class=\"number\">",
            tally.problems[at].passed, " of ", tally.problems[at].judged, " passed\n");
  }
  return out + "</table></details>";
}

void EvalReport::write_failures(OutputFile& file, const Tally& tally) const {
  std::string out =
      "<section class=\"card\"><h2>Failures</h2><form id=\"filter\" hidden><input type=\"search\" "
      "name=\"words\" aria-label=\"Search\" placeholder=\"Search problems, causes and code\">"
      "<select name=\"status\" aria-label=\"Status\"><option value=\"\">Any status";
  for (const auto& [status, count] : status_counts(tally)) {
    if (status != "passed") out += cat("<option>", status);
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

void EvalReport::write(OutputFile& file, const Tally& tally, const std::vector<std::size_t>& ks,
                       Seconds wall) {
  const std::string nonce = random_token();
  std::string figures;
  for (const std::size_t k : ks) {
    if (const auto chance = tally.pass_at(k)) figures += figure(cat("pass@", k), fixed(*chance, 4));
  }
  const std::size_t without = tally.problems_without_samples();
  figures += figure("samples", cat(tally.samples)) +
             figure(without > 0 ? cat("problems (", without, " more had no sample)") : "problems",
                    cat(tally.problems.size() - without)) +
             figure("in all", duration(wall.count() * 1000));
  file.write(
      cat("<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "style-src 'nonce-",
          nonce, "'; script-src 'nonce-", nonce, "'\"><title>", escaped(title_),
          "</title><style nonce=\"", nonce, "\">", asset("report.css"),
          "</style><main><header><p class=\"dim\">proctor eval</p><h1>", escaped(title_),
          "</h1></header><div class=\"figures\">", figures, "</div><div class=\"panels\">",
          status_table(tally), timings(), "</div>", problem_table(tally)));
  if (failures_ == 0) return file.write("<p class=\"card\">Nothing failed.</p></main></html>\n");
  write_failures(file, tally);
  file.write(
      cat("</main><script nonce=\"", nonce, "\">", asset("report.js"), "</script></html>\n"));
}

}  // namespace proctor::report
