#include "features/eval/tally.h"

#include <algorithm>

namespace proctor {
namespace {

void remember(std::vector<std::string>& first, const std::string& text) {
  constexpr std::size_t most = 5;
  if (first.size() < most && std::ranges::count(first, text) == 0) first.push_back(text);
}

}  // namespace

double pass_at_k(std::size_t judged, std::size_t passed, std::size_t k) {
  if (judged - passed < k) return 1;
  if (k == 1) return static_cast<double>(passed) / static_cast<double>(judged);
  double all_fail = 1;
  for (std::size_t drawn = 0; drawn < k; ++drawn) {
    all_fail *= static_cast<double>(judged - passed - drawn) / static_cast<double>(judged - drawn);
  }
  return 1 - all_fail;
}

void Tally::add(std::size_t problem, const Outcome& outcome) {
  ++samples;
  ++problems[problem].samples;
  if (!outcome.status) {
    ++judge_errors;
    remember(first_errors, outcome.result);
    return;
  }
  ++statuses[*outcome.status];
  ++problems[problem].judged;
  if (outcome.integrity == Integrity::sealed) ++sealed;
  if (outcome.status == Status::passed) {
    ++passed;
    ++problems[problem].passed;
  }
}

void Tally::add_note(const std::string& note) { remember(first_notes, note); }

std::optional<double> Tally::pass_at(std::size_t k) const {
  double sum = 0, count = 0;
  for (const OfProblem& problem : problems) {
    if (problem.judged == 0) continue;
    if (problem.judged < k) return std::nullopt;
    sum += pass_at_k(problem.judged, problem.passed, k);
    ++count;
  }
  return count == 0 ? std::nullopt : std::optional(sum / count);
}

std::size_t Tally::problems_without_samples() const {
  return static_cast<std::size_t>(std::ranges::count(problems, 0U, &OfProblem::samples));
}

}  // namespace proctor
