#include "features/eval/tally.h"

#include <algorithm>

#include "core/base/text.h"

namespace proctor {
namespace {

void remember(std::vector<std::string>& first, const std::string& text) {
  constexpr std::size_t most = 5;
  if (first.size() < most && std::ranges::count(first, text) == 0) first.push_back(text);
}

Value::Map chances(const Scores& scores, const std::vector<std::size_t>& ks, Scores::Cases cases) {
  Value::Map by_k;
  for (const std::size_t k : ks) {
    if (const auto chance = scores.pass_at(k, cases)) by_k.emplace_back(cat(k), *chance);
  }
  return by_k;
}

}  // namespace

void Scores::add(std::size_t problem, const Outcome& outcome) {
  ++samples;
  OfProblem& own = problems[problem];
  if (!outcome.status) return;
  ++judged;
  ++own.judged;
  if (outcome.base_passed.has_value()) ++with_base;
  if (outcome.base_passed == true) ++own.base_passed;
  if (outcome.status != Status::passed) return;
  ++passed;
  ++own.passed;
}

std::optional<double> Scores::pass_at(std::size_t k, Cases cases) const {
  if (cases == Cases::base && with_base < judged) return std::nullopt;
  double sum = 0, count = 0;
  for (const auto& [index, own] : problems) {
    if (own.judged == 0) continue;
    if (own.judged < k) return std::nullopt;
    sum += pass_at_k(own.judged, cases == Cases::base ? own.base_passed : own.passed, k);
    ++count;
  }
  return count == 0 ? std::nullopt : std::optional(sum / count);
}

std::optional<Estimate> Scores::pass_at_1() const {
  std::vector<double> rates;
  for (const auto& [index, own] : problems) {
    if (own.judged > 0) rates.push_back(pass_at_k(own.judged, own.passed, 1));
  }
  return rates.empty() ? std::nullopt : std::optional(estimate_rate(rates, judged));
}

std::vector<ScoreName> score_names(const std::vector<std::size_t>& ks) {
  std::vector<ScoreName> names;
  names.reserve(2 * ks.size());
  for (const std::size_t k : ks) names.push_back({cat("pass@", k), k, Scores::Cases::all});
  for (const std::size_t k : ks) names.push_back({cat("base pass@", k), k, Scores::Cases::base});
  return names;
}

Value::Map score_fields(const Scores& scores, const std::vector<std::size_t>& ks) {
  const std::optional<Estimate> first = scores.pass_at_1();
  Value::Map fields = {
      {"samples", scores.samples},
      {"passed", scores.passed},
      {"pass_at_k", chances(scores, ks, Scores::Cases::all)},
      {"pass_at_1_interval", first ? Value(Value::List{first->low, first->high}) : Value()}};
  if (scores.pass_at(1, Scores::Cases::base)) {
    fields.emplace_back("base_pass_at_k", chances(scores, ks, Scores::Cases::base));
  }
  return fields;
}

void Tally::add(std::size_t problem, const Outcome& outcome) {
  scores.add(problem, outcome);
  if (!outcome.status) return remember(first_errors, outcome.result);
  ++statuses[*outcome.status];
  if (outcome.integrity == Integrity::sealed) ++sealed;
  for (const std::string& kind : outcome.signal_kinds()) ++signals[kind];
}

void Tally::add_note(const std::string& note) { remember(first_notes, note); }

}  // namespace proctor
