#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/judge/judge.h"
#include "services/dataset/format.h"
#include "services/dataset/tools.h"

// From a data set's row to a verdict:
//
//   const PreparedProblem problem(judge, read_problem(row));
//   const Verdict verdict = judge_attempt(judge, problem, {.text = answer}, settings);
namespace proctor {

struct PrepareOptions {
  std::optional<double> tolerance;  ///< For numbers, in formats whose tests are plain data.
};

/// A problem whose tests are ready to run. Any number of threads may use one.
class PreparedProblem {
 public:
  /// Throws InputError for a problem that no solution could be judged on, and JudgeError.
  /// `analysis` is that of `analyse_scripts`, for a caller that had many problems analysed at once.
  PreparedProblem(Judge& judge, Problem problem, const PrepareOptions& options = {},
                  Value analysis = {});

  /// Its `tests` may have been emptied.
  const Problem& problem() const { return problem_; }

  /// The names that a solution must define; none if it is a program or an exercise.
  const std::vector<std::string>& entry_points() const { return entry_points_; }

  /// The files that a candidate stands for. Throws InputError for a language that does not fit.
  Submission submission(const Candidate& candidate) const;

  /// The problem's own solution, where it has one.
  std::optional<Submission> reference() const;

  const Tests& tests_for(const Submission& submission) const;

  /// For EvalPlus, how many of the first cases are those of the original data set.
  std::optional<std::size_t> base_cases() const { return base_cases_; }

  /// About how much memory it holds.
  Bytes footprint() const { return footprint_; }

 private:
  const Language& language_of(const Candidate& candidate) const;
  std::string source(const Candidate& candidate, const Language& language) const;

  Judge& judge_;
  Problem problem_;
  PrepareOptions options_;
  std::vector<std::string> entry_points_;
  Imports imports_;
  Bytes footprint_;
  std::optional<std::size_t> base_cases_;
  std::optional<Tests> tests_;  ///< Unless they depend on the submission.

  mutable std::mutex mutex_;
  mutable std::map<std::string, Tests> variants_;
};

Verdict judge_attempt(Judge& judge, const PreparedProblem& problem, const Candidate& attempt,
                      const RunSettings& settings);

}  // namespace proctor
