#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/judge/judge.h"
#include "services/dataset/problem.h"
#include "services/dataset/tools.h"

// From a data set's row to a verdict:
//
//   const PreparedProblem problem(judge, read_problem(row));
//   const Verdict verdict = judge_attempt(judge, problem, {.text = answer}, settings);
namespace proctor {

/// What a model or a learner wrote for a problem. It may be in a Markdown fence.
struct Candidate {
  enum class Form {
    completion,  ///< Continues the problem's prompt, where it has one.
    solution,    ///< A whole file.
  };
  std::string text;
  Form form = Form::completion;
  std::string language = "python";
};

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

  /// The file that an attempt stands for. Throws InputError for a language that does not fit.
  Submission submission(const Candidate& attempt) const;

  const Tests& tests_for(const Submission& submission) const;

  /// About how much memory it holds.
  Bytes footprint() const { return footprint_; }

 private:
  std::string python_source(std::string code, Candidate::Form form) const;

  Problem problem_;
  PrepareOptions options_;
  std::vector<std::string> entry_points_;
  std::string prelude_;  ///< The prompt, made valid by itself.
  Imports imports_;
  Bytes footprint_;
  std::optional<Tests> tests_;  ///< Unless they depend on the submission.

  mutable std::mutex mutex_;
  mutable std::map<std::string, Tests> variants_;
};

Verdict judge_attempt(Judge& judge, const PreparedProblem& problem, const Candidate& attempt,
                      const RunSettings& settings);

/// Throws InputError unless problems of that format can be solved in that language.
void require_language(Format format, const Language& language);

}  // namespace proctor
