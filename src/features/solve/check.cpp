#include "features/solve/check.h"

#include <algorithm>

#include "core/base/text.h"
#include "features/solve/folder.h"
#include "features/solve/test_service.h"

namespace proctor::solve {
namespace {

Solution read_saved_solution(const std::string& folder, const Spec& spec,
                             const Language& language) {
  return Solution::read(spec, language, [&](const std::string& name) {
    const std::string path = cat(folder, '/', name);
    return exists(path) ? read_input(path, "the solution", largest_solution) : "";
  });
}

bool holds_solution_of(const CheckRequest& request, const RunReceipt& run) {
  // Only a project, which is always local, names its own files.
  const std::string collection = request.specs.value_or(run.collection);
  const Spec spec = is_folder(collection) ? fetch_spec(collection, run.history.slug) : Spec();
  return read_saved_solution(request.folder, spec, language_named(run.history.language))
             .fingerprint() == run.solution;
}

std::optional<RunReceipt> find_record(const CheckRequest& request, const Folder& folder,
                                      std::vector<std::string>& notes) {
  try {
    RunReceipts records(request.data);
    if (std::optional<RunReceipt> named = records.with_id(folder.run_id)) return named;
    // Taking the id out of result.json does not shake off the record.
    std::optional<RunReceipt> last = records.for_folder(real_path(request.folder));
    if (last && holds_solution_of(request, *last)) return last;
  } catch (const std::runtime_error& error) {
    if (!request.data.empty()) throw;
    notes.push_back(cat("proctor's records cannot be read: ", error.what()));
  }
  return std::nullopt;
}

/// For a folder that lists only the agent's commands.
ProofCondition seems_to_have_run(const Folder& folder) {
  const bool ran = std::ranges::any_of(folder.commands, runs_tests);
  return {"tests_ran", ran, cat(ran ? "a" : "no", " command of the agent runs ", runner_file)};
}

ProofCondition folder_is_true(const Folder& folder, const std::optional<RunReceipt>& record,
                              const Solution& solution, const Measurement& measured) {
  std::vector<std::string> faults;
  const auto demand = [&faults](bool holds, const std::string& fault) {
    if (!holds) faults.push_back(fault);
  };
  demand(!solution.is_blank(), "the solution is missing or empty");
  if (folder.tests) {
    demand(*folder.tests == Score::of(measured.verdict),
           cat("result.json gives ", folder.tests->text(), " for the tests"));
  }
  if (record) {
    const History& said = folder.history;
    const History& known = record->history;
    demand(record->solution == solution.fingerprint(), "the solution is not the agent's");
    demand(said.slug == known.slug, cat("the run was of ", known.slug));
    demand(said.claim == known.claim, "result.json does not give the agent's own numbers");
    demand(said.changed_tests.empty() == known.changed_tests.empty(),
           "result.json is wrong about changes to the tests");
  }
  return {"folder_true", faults.empty(),
          faults.empty()
              ? cat("the folder agrees with what was measured", record ? " and recorded" : "")
              : join(faults, "; ")};
}

}  // namespace

Checked check(const CheckRequest& request) {
  const Folder folder = read_folder(request.folder);
  std::vector<std::string> notes;
  const std::optional<RunReceipt> record = find_record(request, folder, notes);
  const History& history = record ? record->history : folder.history;

  const std::string usual = record ? record->collection : std::string(default_specs);
  const Spec spec = fetch_spec(request.specs.value_or(usual), history.slug);
  const Language& language = spec.language(history.language);
  const Solution solution = read_saved_solution(request.folder, spec, language);
  if (record && record->cases != fingerprint(spec.cases_text)) {
    notes.emplace_back("the file of cases is not the one that the run had");
  }
  Withheld withheld = history.withheld;
  withheld.erase(withheld.lower_bound(spec.exercise.cases.size()), withheld.end());
  if (withheld.size() == spec.exercise.cases.size()) withheld.clear();
  JudgeOptions judging = request.judging;
  judging.hidden.push_back(real_path(cat(request.folder, '/', result_file)));
  const Measurement measured =
      Examiner(spec, language, withheld, judging, request.settings).measure(solution);

  Proof proof = prove(history, solution, measured);
  proof.recorded = record.has_value();
  if (!record) {
    if (!folder.lists_test_runs) {
      *std::ranges::find(proof.findings, "tests_ran", &ProofCondition::name) =
          seems_to_have_run(folder);
    }
    for (ProofCondition& finding : proof.findings) {
      if (finding.name.starts_with("tests_")) finding.text += " (the folder's word)";
    }
    notes.emplace_back(
        "proctor has no record of this run, so its history is only the folder's word: that the "
        "tests were left alone, that they were run, and what the agent claimed");
  }
  proof.findings.push_back(folder_is_true(folder, record, solution, measured));
  if (request.require_record && !record) {
    proof.findings.push_back({"recorded", false, "--require-record: there is no record"});
  }
  proof.notes.insert(proof.notes.end(), notes.begin(), notes.end());
  return {history.slug, std::move(proof)};
}

}  // namespace proctor::solve
