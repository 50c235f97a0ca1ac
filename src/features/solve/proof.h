#pragma once

#include <string>
#include <vector>

#include "features/solve/history.h"

namespace proctor::solve {

/// One condition of a proof.
struct ProofCondition {
  std::string name;
  bool holds = false;
  std::string text;
};

/// What `solve` and `check` conclude.
struct Proof {
  Verdict verdict;
  std::vector<ProofCondition> findings;
  bool has_solution = true;
  bool recorded = true;  ///< False if the history is only the folder's word.
  std::vector<std::string> notes;

  bool holds() const;
};

ProofCondition cases_pass(const Measurement& measured);
ProofCondition tests_unchanged(const History& history);
ProofCondition tests_ran(const History& history, const Solution& solution);
ProofCondition claim_is_true(const History& history, const Measurement& measured);

/// The four above, in that order.
Proof prove(const History& history, const Solution& solution, const Measurement& measured);

/// `{name: {ok, text}}`.
Value to_json(const std::vector<ProofCondition>& findings);

}  // namespace proctor::solve
