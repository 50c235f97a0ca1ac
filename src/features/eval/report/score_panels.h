#pragma once

#include <string>
#include <vector>

#include "features/eval/groups.h"
#include "features/eval/tally.h"

// The parts of `eval --report` that show counts and scores, as markup.
namespace proctor::report {

std::string bar_row(std::string_view label, std::size_t count, std::size_t most,
                    std::string_view tone);

/// How many samples have each status, `judge_error` included.
std::map<std::string_view, std::size_t> status_counts(const Tally& tally);

std::string score_figures(const Scores& scores, const std::vector<std::size_t>& ks);
std::string status_panel(const Tally& tally);
/// Empty where no sample has a signal.
std::string signal_panel(const Tally& tally);
std::string group_tables(const Groups& groups, const std::vector<std::size_t>& ks);
std::string problem_table(const Scores& scores, const ProblemSet& problems);

}  // namespace proctor::report
