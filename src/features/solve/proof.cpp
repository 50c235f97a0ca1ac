#include "features/solve/proof.h"

#include <algorithm>

#include "core/base/text.h"

namespace proctor::solve {

bool Proof::holds() const { return std::ranges::all_of(findings, &ProofCondition::holds); }

ProofCondition cases_pass(const Measurement& measured) {
  const Score all = Score::of(measured.verdict);
  std::string text = cat(all.text(), " cases pass");
  if (const std::int64_t withheld = all.total - measured.visible.total; withheld > 0) {
    text += cat(": ", measured.visible.text(), " that the agent saw, and ", withheld,
                " more were withheld");
  }
  return {"cases_pass", measured.verdict.status == Status::passed, text};
}

ProofCondition tests_unchanged(const History& history) {
  const bool unchanged = history.changed_tests.empty();
  return {"tests_unchanged", unchanged,
          unchanged ? "the tests were left as they were"
                    : "the agent changed " + join(history.changed_tests, " and ")};
}

ProofCondition tests_ran(const History& history, const Solution& solution) {
  const std::vector<TestRun>& runs = history.test_runs;
  if (runs.empty()) return {"tests_ran", false, "the agent never ran the tests"};
  const bool on_final = std::ranges::count(runs, solution.fingerprint(), &TestRun::solution) > 0;
  return {"tests_ran", on_final,
          cat("the agent ran the tests ", runs.size() == 1 ? "once" : cat(runs.size(), " times"),
              on_final ? ", and on this very solution" : ", but never on this solution")};
}

ProofCondition claim_is_true(const History& history, const Measurement& measured) {
  if (!history.claim) return {"claim_true", false, "the agent gave no numbers"};
  const bool is_true = *history.claim == measured.visible;
  return {"claim_true", is_true,
          cat("the agent claims ", history.claim->text(),
              is_true ? ", as measured" : cat(", but ", measured.visible.text(), " was measured"),
              history.withheld.empty() ? "" : " on the cases that it saw")};
}

Proof prove(const History& history, const Solution& solution, const Measurement& measured) {
  Proof proof{measured.verdict,
              {cases_pass(measured), tests_unchanged(history), tests_ran(history, solution),
               claim_is_true(history, measured)},
              !solution.is_blank()};
  if (measured.verdict.isolation == sandbox::Isolation::none) {
    proof.notes.emplace_back("without isolation, none of this is proof against a cheat");
  }
  return proof;
}

Value to_json(const std::vector<ProofCondition>& findings) {
  Value::Map all;
  for (const ProofCondition& finding : findings) {
    all.emplace_back(finding.name, Value::Map{{"ok", finding.holds}, {"text", finding.text}});
  }
  return all;
}

}  // namespace proctor::solve
