#include "app/cli/eval_summary.h"

#include <algorithm>

#include "app/cli/batch_flags.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "features/eval/report/page.h"

namespace proctor::cli {
namespace {

constexpr std::size_t label_width = 16;

std::string interval_text(const Scores& scores) {
  return paint(Colour::dim, cat("  (95%: ", report::range_of(scores.pass_at_1().value()), ')'));
}

std::string count_line(Colour colour, std::string_view label, std::size_t count) {
  return cat("  ", paint(colour, padded(cat(label, ' '), label_width)), count);
}

std::string score_lines(const Scores& scores, const std::vector<std::size_t>& ks) {
  std::string text;
  for (const auto& [label, k, cases] : score_names(ks)) {
    const std::optional<double> chance = scores.pass_at(k, cases);
    if (!chance) continue;
    text += paint(Colour::bold, padded(label, label_width + 2) + fixed(*chance, 4));
    text += cat(k == 1 && cases == Scores::Cases::all ? interval_text(scores) : "", '\n');
  }
  return text;
}

std::string group_lines(const Groups::OfField& field, const std::vector<std::size_t>& ks) {
  std::size_t width = label_width;
  for (const auto& [label, scores] : field.groups) width = std::max(width, label.size() + 2);
  std::string text = cat("by ", printable(field.field), '\n');
  for (const auto& [label, scores] : field.groups) {
    text += cat("  ", padded(printable(label), width),
                padded(counted(scores->problems.size(), "problem"), label_width - 2));
    for (const auto& [name, k, cases] : score_names(ks)) {
      const std::optional<double> chance = scores->pass_at(k, cases);
      if (chance) text += cat("  ", name, ' ', fixed(*chance, 4));
      if (chance && k == 1 && cases == Scores::Cases::all) text += interval_text(*scores);
    }
    text += '\n';
  }
  return text;
}

}  // namespace

Value EvalSummary::document() const {
  Value::Map statuses, signals, by_field;
  for (const auto& [status, count] : tally.statuses) statuses.emplace_back(name(status), count);
  for (const auto& [kind, count] : tally.signals) signals.emplace_back(kind, count);
  for (const auto& [field, own] : groups.sorted()) {
    Value::Map by_value;
    for (const auto& [label, scores] : own) {
      Value::Map fields = score_fields(*scores, ks);
      fields.emplace(fields.begin(), "problems", scores->problems.size());
      by_value.emplace_back(label, std::move(fields));
    }
    by_field.emplace_back(field, std::move(by_value));
  }
  const std::size_t count = problems.entries().size();
  Value::Map fields = score_fields(tally.scores, ks);
  fields.insert(fields.begin(),
                {{"format", join(problems.format_names(), ", ")},
                 {"problems", count},
                 {"problems_without_samples", count - tally.scores.problems.size()}});
  fields.insert(fields.end(), {{"sealed", tally.sealed},
                               {"judge_errors", tally.judge_errors()},
                               {"statuses", statuses},
                               {"signals", signals},
                               {"groups", by_field},
                               {"wall_seconds", wall.count()}});
  return fields;
}

std::string EvalSummary::text(std::string_view noun) const {
  const Scores& scores = tally.scores;
  std::string text =
      cat(counted(scores.samples, noun), " of ", counted(scores.problems.size(), "problem"), " in ",
          fixed(wall.count(), 2), " s, ", tally.sealed,
          " sealed (format: ", join(problems.format_names(), ", "), ")\n");
  if (const std::size_t without = problems.entries().size() - scores.problems.size(); without > 0) {
    text += cat(counted(without, "other problem"), " had none\n");
  }
  for (const auto& [status, count] : tally.statuses) {
    const Colour colour = status == Status::passed ? Colour::green : Colour::red;
    text += count_line(colour, name(status), count) + '\n';
  }
  if (tally.judge_errors() > 0) {
    text += count_line(Colour::yellow, "judge_error", tally.judge_errors());
    text += " (not counted in pass@k)\n";
  }
  if (!tally.signals.empty()) text += "signals\n";
  for (const auto& [kind, count] : tally.signals) {
    text += count_line(Colour::yellow, printable(kind), count) + '\n';
  }
  text += score_lines(scores, ks);
  for (const Groups::OfField& field : groups.sorted()) text += group_lines(field, ks);
  return text;
}

}  // namespace proctor::cli
