#include "features/solve/withholding.h"

#include <algorithm>
#include <cmath>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/value/json.h"

namespace proctor::solve {

Withheld choose_withheld(const Exercise& exercise, double fraction) {
  if (fraction < 0 || fraction >= 1) {
    throw InputError(cat("--withhold takes a fraction from 0 to below 1, not ", fraction));
  }
  if (fraction == 0) return {};
  const std::vector<Exercise::Case>& cases = exercise.cases;
  if (cases.size() < 2) throw InputError("--withhold needs an exercise with more than one case");

  std::vector<std::pair<std::string, std::size_t>> shuffled;
  shuffled.reserve(cases.size());
  for (std::size_t at = 0; at < cases.size(); ++at) {
    shuffled.emplace_back(sha256(cat(at, cases[at].name)), at);
  }
  std::ranges::sort(shuffled);
  std::set<std::pair<std::string, bool>> kinds;
  std::vector<std::size_t> order, examples;
  for (const auto& [digest, at] : shuffled) {
    const bool first = kinds.emplace(cases[at].property, cases[at].demands_error()).second;
    (first ? examples : order).push_back(at);
  }
  if (order.empty()) order.push_back(examples.front());
  const auto wanted = std::lround(fraction * static_cast<double>(cases.size()));
  return {order.begin(), order.begin() + std::clamp<long>(wanted, 1, std::ssize(order))};
}

std::string visible_cases_text(const Exercise& exercise, const Withheld& withheld) {
  std::vector<std::string> rows;
  for (std::size_t at = 0; at < exercise.cases.size(); ++at) {
    if (withheld.contains(at)) continue;
    const Exercise::Case& test = exercise.cases[at];
    const Value::Map row{{"description", test.name},
                         {"property", test.property},
                         {"input", test.input},
                         {"expected", test.expected}};
    rows.push_back(json::write(row, json::Dialect::python));
  }
  return cat("{\"exercise\": ", json::write(exercise.slug), ", \"cases\": [\n", join(rows, ",\n"),
             "\n]}\n");
}

}  // namespace proctor::solve
