#pragma once

#include <cstddef>
#include <span>

namespace proctor {

/// The chance that at least one of `k` samples passes, drawn from `judged` of which `passed` do.
double pass_at_k(std::size_t judged, std::size_t passed, std::size_t k);

/// A mean over problems, and where it would lie for 95% of the draws of as many such problems.
struct Estimate {
  double mean = 0, low = 0, high = 0;
};

/// Of the problems' pass rates, which rest on `samples` in all. The interval is Wilson's, for as
/// many trials as give the rates' own variance: for one sample a problem, exactly Wilson's.
Estimate estimate_rate(std::span<const double> rates, std::size_t samples);

/// Of the problems' differences between two pass rates. The interval is Student's.
Estimate estimate_difference(std::span<const double> differences);

}  // namespace proctor
