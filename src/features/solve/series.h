#pragma once

#include <functional>
#include <string>
#include <vector>

#include "features/solve/check.h"
#include "features/solve/solve.h"

// Several exercises in one output folder: a folder for each, and a summary.
namespace proctor::solve {

constexpr std::string_view summary_file = "summary.json";

struct Series {
  std::vector<std::string> slugs;
  std::size_t jobs = 1;
  bool resume = false;  ///< Keeps the results that the folder has, where proctor recorded them.
  std::function<void(const Value& row)> on_result;  ///< Never called by two threads at once.
};

/// Solves each exercise as `common` says, and writes the summary, which it also gives. One exercise
/// that fails does not stop the others. Throws InputError before any is begun.
Value solve_series(const SolveRequest& common, const Series& series);

/// Whether the folder holds a series, rather than one run.
bool is_series(const std::string& folder);

/// Checks each exercise that the folder or its summary has.
std::vector<Checked> check_series(const CheckRequest& request);

}  // namespace proctor::solve
