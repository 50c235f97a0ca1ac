#include "core/judge/reference_run.h"

#include <algorithm>
#include <iterator>
#include <memory>

#include "core/base/bounded_cache.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/judge/test_process.h"
#include "core/value/wire.h"

namespace proctor {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t most_remembered = 100'000;
constexpr int most_rounds = 10;

std::string key_of(const Trial& trial, const TestProgram& tests) {
  Value::List parts = {trial.language.name, tests.file.name, tests.file.content, tests.prelude,
                       tests.runner};
  for (const auto* files : {&tests.files, &tests.reference, &trial.submission.support}) {
    for (const File& file : *files) parts.insert(parts.end(), {file.name, file.content});
  }
  return sha256(cat(wire::encode(parts), to_string(trial.settings.memory)));
}

Verdict judge_reference(auto run, const Trial& trial, const TestProgram& tests, Value::Map choice) {
  choice.emplace_back("is_reference", true);
  Submission reference{trial.submission.language,
                       tests.reference.front(),
                       trial.submission.support,
                       {tests.reference.begin() + 1, tests.reference.end()}};
  // A lone reference stands in for the solution's file, whatever its own name.
  if (reference.files.empty() && trial.submission.files.empty()) {
    reference.solution.name = trial.submission.solution.name;
  }
  RunSettings settings = trial.settings;
  settings.fail_fast = false;
  Trial attempt{trial.lane, trial.language, reference, settings};
  bool resumable = run(attempt, tests, choice).resumable;
  // The cases behind one that stalls would otherwise all seem to need one process.
  for (int round = 0; resumable && round < most_rounds; ++round) {
    std::vector<CaseResult>& cases = attempt.verdict.cases;
    Value::List waiting;
    for (const CaseResult& result : cases) {
      if (result.status == Status::not_run) waiting.emplace_back(result.name);
    }
    if (waiting.empty()) break;
    Value::Map rest = {{"only", std::move(waiting)}};
    std::ranges::copy_if(choice, std::back_inserter(rest),
                         [](const auto& entry) { return entry.first.text() != "only"; });
    Trial next{trial.lane, trial.language, reference, settings};
    resumable = run(next, tests, rest).resumable;
    if (next.failed) break;
    std::erase_if(cases, [](const CaseResult& result) { return result.status == Status::not_run; });
    std::ranges::move(next.verdict.cases, std::back_inserter(cases));
  }
  return std::move(attempt).conclude();
}

Names compare_modes(const Trial& trial, const TestProgram& tests, const Value::Map& choice) {
  const auto cases_of = [&](auto run) { return judge_reference(run, trial, tests, choice).cases; };
  Names failed;
  for (const CaseResult& result : cases_of(run_sealed)) {
    if (result.status != Status::passed && result.integrity == Integrity::sealed) {
      failed.push_back(result.name);
    }
  }
  if (failed.empty()) return {};
  Names names;
  for (const CaseResult& result : cases_of(run_shared)) {
    if (result.status == Status::passed && std::ranges::count(failed, result.name) > 0) {
      names.push_back(result.name);
    }
  }
  return names;
}

// A verdict keeps only a few signals of a kind, so each round may bring more.
std::optional<Names> gather_changes(const Trial& trial, const TestProgram& tests,
                                    const Value::Map& choice) {
  Names meant;
  for (int round = 0; round < most_rounds; ++round) {
    Value::Map request = choice;
    request.emplace_back("meant_changes", Value::strings(meant));
    const Verdict verdict = judge_reference(run_sealed, trial, tests, request);
    const std::size_t known = meant.size();
    for (const Signal& signal : verdict.signals) {
      if (signal.kind == changed_argument) meant.push_back(signal.detail);
    }
    if (meant.size() > known) continue;
    // Cases that wait for a shared run leave the status `incomplete`.
    const bool passes = verdict.status == Status::passed || verdict.status == Status::incomplete;
    if (passes && verdict.passed() > 0 && !verdict.first_failure()) return meant;
    break;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Names> changes_that_are_meant(const Trial& trial, const TestProgram& tests,
                                            const Value::Map& choice) {
  static BoundedCache<std::string, const std::optional<Names>> remembered(most_remembered);
  return *remembered.get(key_of(trial, tests), [&] {
    return std::make_shared<const std::optional<Names>>(gather_changes(trial, tests, choice));
  });
}

Names cases_needing_one_process(const Trial& trial, const TestProgram& tests,
                                const Value::Map& choice) {
  static BoundedCache<std::string, const Names> remembered(most_remembered);
  return *remembered.get(key_of(trial, tests), [&] {
    return std::make_shared<const Names>(compare_modes(trial, tests, choice));
  });
}

}  // namespace proctor
