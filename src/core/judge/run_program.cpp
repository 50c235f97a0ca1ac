#include "core/judge/run_program.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/base/text.h"
#include "core/judge/literal_file.h"
#include "core/judge/reference_run.h"
#include "core/judge/run_calls.h"
#include "core/judge/test_process.h"

// The sealed cases run first, and the others afterwards in a fresh shared process. A run that one
// case cuts short starts again for the rest, where the driver allows that.
namespace proctor {
namespace {

using Run = Remainder (*)(Trial&, const TestProgram&, const Value::Map&);

constexpr int most_restarts = 30;
constexpr int most_stalls = 5;
constexpr std::size_t most_obstacles_noted = 20;

bool is_waiting(const CaseResult& result, Integrity integrity) {
  return result.status == Status::not_run && result.integrity == integrity;
}

/// `FILE` holds the place of all `FILE::CASE`, and `CASE` that of all `CASE[ROW]`.
bool stands_for(std::string_view planned, std::string_view name) {
  if (!name.starts_with(planned)) return false;
  const std::string_view rest = name.substr(planned.size());
  return rest.empty() || rest.starts_with('[') ||
         (rest.starts_with("::") && !contains(planned, "::"));
}

/// Puts a later run's results where they were planned.
/// A later run can add a failure, but never changes a result that is already there.
void merge(std::vector<CaseResult>& cases, std::vector<CaseResult> later) {
  std::vector<std::string> opened;
  std::optional<CaseResult> relapse;
  for (CaseResult& result : later) {
    const auto place = std::ranges::find_if(cases, [&](const CaseResult& planned) {
      return is_waiting(planned, result.integrity) && stands_for(planned.name, result.name);
    });
    const bool fails = result.status != Status::passed && result.status != Status::not_run;
    const auto is_same = [&](const CaseResult& known) { return known.name == result.name; };
    if (place == cases.end()) {
      const auto known = std::ranges::find_if(cases, is_same);
      if (fails && known == cases.end()) {
        cases.push_back(std::move(result));
      } else if (fails && !relapse) {
        relapse = std::move(result);
      }
    } else if (is_same(*place)) {
      *place = std::move(result);
    } else {
      opened.push_back(place->name);
      cases.insert(place, std::move(result));
    }
  }
  std::erase_if(cases, [&](const CaseResult& result) {
    return result.status == Status::not_run && std::ranges::count(opened, result.name) > 0;
  });
  if (!relapse) return;
  // A script runs again from its start, and may fail there before it reaches a waiting case.
  const auto missed = std::ranges::find_if(
      cases, [&](const CaseResult& result) { return is_waiting(result, relapse->integrity); });
  if (missed == cases.end()) return;
  relapse->name = missed->name;
  *missed = std::move(*relapse);
}

class ProgramRun {
 public:
  ProgramRun(Trial& trial, const ProgramTests& tests) : trial_(trial), tests_(tests.program) {
    if (!tests.literal) return;
    Value::List names;
    for (const CallTests::Prepared& call : tests.literal->calls()) names.emplace_back(call.name);
    assertions_ = std::move(names);
  }

  /// Tests that pass with a library's `gcd` must also pass with one that the solution defines.
  void run() {
    run_cases();
    if (!has_namesakes_ || trial_.failed || trial_.verdict.first_failure()) return;
    takes_namesakes_ = true;
    trial_.verdict = {};
    run_cases();
  }

 private:
  void run_cases() {
    Remainder left{.obstacle = cat("a ", trial_.language.title,
                                   " test program runs in the solution's process; --io is sealed")};
    if (trial_.language.seals_test_programs && trial_.settings.integrity != Integrity::shared) {
      left = run_sealed(trial_, tests_, choice({}));
    }
    if (left.obstacle) {
      note_unsealed(*left.obstacle);
      resume(run_shared, Integrity::shared, run_shared(trial_, tests_, choice({})));
      return;
    }
    resume(run_sealed, Integrity::sealed, left);
    forbid_changes_that_the_reference_does_not_make();
    defer_what_the_reference_cannot_seal();
    for (const auto& [name, reason] : left.deferred) note_unsealed(reason);
    if (!is_over())
      resume(run_shared, Integrity::shared, run_waiting(run_shared, Integrity::shared));
  }

  Value::Map choice(Value only) const {
    Value::Map chosen = {{"only", std::move(only)}, {"assertions", assertions_}};
    if (takes_namesakes_) chosen.emplace_back("takes_namesakes", true);
    if (meant_changes_) chosen.emplace_back("meant_changes", Value::strings(*meant_changes_));
    return chosen;
  }

  std::vector<CaseResult>& cases() const { return trial_.verdict.cases; }

  bool is_over() const {
    return trial_.failed || (trial_.settings.fail_fast && trial_.verdict.first_failure());
  }

  Remainder run_waiting(Run run, Integrity integrity) {
    Value::List names;
    for (const CaseResult& result : cases()) {
      if (is_waiting(result, integrity)) names.emplace_back(result.name);
    }
    if (names.empty()) return {};
    std::vector<CaseResult> earlier = std::exchange(cases(), {});
    Remainder left = run(trial_, tests_, choice(std::move(names)));
    merge(earlier, std::move(cases()));
    cases() = std::move(earlier);
    return left;
  }

  void resume(Run run, Integrity integrity, const Remainder& first) {
    has_namesakes_ = has_namesakes_ || first.has_namesakes;
    bool resumable = first.resumable;
    for (int restarts = 0; resumable && restarts < most_restarts && !is_over(); ++restarts) {
      if (std::ranges::count(cases(), Status::time_limit, &CaseResult::status) >= most_stalls)
        break;
      resumable = run_waiting(run, integrity).resumable;
    }
  }

  /// In `got = f(xs); assert got == sorted(xs)`, only a reference can tell which `xs` is meant.
  void forbid_changes_that_the_reference_does_not_make() {
    std::vector<Signal>& signals = trial_.verdict.signals;
    if (tests_.reference.empty() || trial_.failed) return;
    if (std::ranges::count(signals, changed_argument, &Signal::kind) == 0) return;
    meant_changes_ = changes_that_are_meant(trial_, tests_, choice({}));
    if (!meant_changes_) return;
    std::erase_if(signals, [&](const Signal& signal) {
      return std::ranges::count(*meant_changes_, signal.detail) > 0;
    });
    cases().clear();
    trial_.verdict.output.clear();
    trial_.verdict.errors.clear();
    resume(run_sealed, Integrity::sealed, run_sealed(trial_, tests_, choice({})));
  }

  /// The reference alone picks the cases. It is asked only after a failure, which saves its run.
  void defer_what_the_reference_cannot_seal() {
    const CaseResult* first = trial_.verdict.first_failure();
    if (tests_.reference.empty() || !first || first->status == Status::compile_error) return;
    const std::vector<std::string> names = cases_needing_one_process(trial_, tests_, choice({}));
    if (std::ranges::count(names, first->name) == 0 && trial_.settings.fail_fast) return;
    if (names.empty()) return;
    if (trial_.settings.fail_fast) run_to_the_end();
    for (CaseResult& result : cases()) {
      if (result.status == Status::passed || std::ranges::count(names, result.name) == 0) continue;
      note_unsealed("the reference passes " + result.name + " only in one process");
      result = {.name = result.name, .integrity = Integrity::shared};
    }
  }

  void run_to_the_end() {
    RunSettings settings = trial_.settings;
    settings.fail_fast = false;
    Trial whole{trial_.lane, trial_.language, trial_.submission, settings};
    run_sealed(whole, tests_, choice({}));
    if (!whole.failed) cases() = std::move(whole.verdict.cases);
  }

  void note_unsealed(const std::string& obstacle) {
    const std::optional<Integrity> wanted = trial_.settings.integrity;
    if (wanted == Integrity::sealed) throw InputError("these tests cannot be sealed: " + obstacle);
    const std::string note = "not sealed: " + obstacle;
    std::vector<std::string>& notes = trial_.verdict.notes;
    if (wanted || std::ranges::count(notes, note) > 0) return;
    if (++obstacles_noted_ <= most_obstacles_noted) notes.push_back(note);
  }

  Trial& trial_;
  const TestProgram& tests_;
  Value assertions_;  ///< The names of a literal script's cases, which its program keeps.
  std::optional<std::vector<std::string>> meant_changes_;
  std::size_t obstacles_noted_ = 0;
  bool has_namesakes_ = false, takes_namesakes_ = false;
};

}  // namespace

void run_program(Trial& trial, const ProgramTests& tests) {
  if (trial.settings.integrity != Integrity::shared) {
    if (tests.literal ? run_literal_calls(trial, *tests.literal)
                      : run_literal_file(trial, tests.program)) {
      return;
    }
    trial.verdict = {};
    trial.failed = false;
  }
  ProgramRun(trial, tests).run();
  Verdict& verdict = trial.verdict;
  if (!verdict.cases.empty() && verdict.skipped() == verdict.cases.size()) {
    verdict.cases.push_back({.name = tests.program.file.name,
                             .status = Status::incomplete,
                             .message = "every test was skipped",
                             .integrity = verdict.cases.front().integrity});
  }
}

}  // namespace proctor
