#include "features/eval/statistics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace proctor {
namespace {

constexpr double z = 1.959963984540054;  // The normal distribution's 97.5th percentile.

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double squared_deviations(std::span<const double> values, double mean) {
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return sum;
}

// The same percentile of Student's t. Past the table, by Cornish and Fisher's expansion.
double t_percentile(std::size_t freedom) {
  constexpr std::array table = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
  if (freedom <= table.size()) return table.at(freedom - 1);
  const auto n = static_cast<double>(freedom);
  const double z3 = z * z * z, z5 = z3 * z * z;
  return z + (z3 + z) / (4 * n) + (5 * z5 + 16 * z3 + 3 * z) / (96 * n * n);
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

Estimate estimate_rate(std::span<const double> rates, std::size_t samples) {
  constexpr double rounding = 1e-12;
  const auto count = static_cast<double>(rates.size());
  const double mean = mean_of(rates), spread = mean * (1 - mean);
  const double variance = squared_deviations(rates, mean) / count;
  const double trials = variance < rounding
                            ? count
                            : std::min(count * spread / variance, static_cast<double>(samples));
  const double weight = z * z / trials;
  const double centre = (mean + weight / 2) / (1 + weight);
  const double half = std::sqrt(weight * spread + weight * weight / 4) / (1 + weight);
  return {mean, std::clamp(centre - half, 0.0, mean), std::clamp(centre + half, mean, 1.0)};
}

Estimate estimate_difference(std::span<const double> differences) {
  const double mean = mean_of(differences);
  if (differences.size() == 1) return {mean, -1, 1};
  const auto count = static_cast<double>(differences.size());
  // A few equal differences prove little, so the spread is at least that of half a problem won and
  // half a problem lost.
  const double spread = std::max(squared_deviations(differences, mean), 1 + mean * mean);
  const double half =
      t_percentile(differences.size() - 1) * std::sqrt(spread / (count - 1) / count);
  return {mean, std::max(mean - half, -1.0), std::min(mean + half, 1.0)};
}

}  // namespace proctor
