#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "features/eval/outcome.h"
#include "features/eval/statistics.h"

namespace proctor {

/// How many samples of each problem pass. A judge error counts only as a sample.
struct Scores {
  struct OfProblem {
    std::size_t judged = 0, passed = 0, base_passed = 0;
  };
  enum class Cases { all, base };

  void add(std::size_t problem, const Outcome& outcome);

  /// The mean over the problems that have a judged sample. Nothing where one has fewer than `k`,
  /// since no estimate is unbiased then, or where base cases are asked for and some sample has
  /// none.
  std::optional<double> pass_at(std::size_t k, Cases cases = Cases::all) const;
  std::optional<Estimate> pass_at_1() const;

  std::map<std::size_t, OfProblem> problems;  ///< Those that have samples, by their index.
  std::size_t samples = 0, judged = 0, passed = 0;
  std::size_t with_base = 0;  ///< Samples whose base cases have a result of their own.
};

struct ScoreName {
  std::string label;  ///< "pass@10", "base pass@1".
  std::size_t k;
  Scores::Cases cases;
};

/// Every score that may be shown for these `ks`, in order.
std::vector<ScoreName> score_names(const std::vector<std::size_t>& ks);

/// The fields of the summary that hold for any group of samples: `pass_at_k` and its kin.
Value::Map score_fields(const Scores& scores, const std::vector<std::size_t>& ks);

/// The counts of a batch so far.
struct Tally {
  void add(std::size_t problem, const Outcome& outcome);
  void add_note(const std::string& note);

  std::size_t judge_errors() const { return scores.samples - scores.judged; }

  Scores scores;
  std::size_t sealed = 0;
  std::map<Status, std::size_t> statuses;
  std::map<std::string, std::size_t> signals;          ///< How many samples have each kind.
  std::vector<std::string> first_errors, first_notes;  ///< A few of each, all different.
};

}  // namespace proctor
