#include "features/solve/solve.h"

#include <unistd.h>

#include <cstring>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "services/http/url.h"

namespace proctor::solve {
namespace {

// An earlier result holds every case, and must not be taken for that of a run that breaks off.
void remove_earlier_result(const std::string& folder) {
  const std::string path = cat(folder, '/', result_file);
  if (::unlink(path.c_str()) != 0 && errno != ENOENT) {
    throw InputError(cat("'", path, "' cannot be replaced: ", std::strerror(errno)));
  }
}

std::vector<std::string> signatures_of(const Spec& spec, const Language& language) {
  std::vector<std::string> lines;
  for (const Signature& signature : spec.exercise.signatures()) {
    lines.push_back(language.declare(signature));
  }
  return lines;
}

Value tool_steps(const Value::List& steps) {
  Value::List found;
  for (const Value& step : steps) {
    if (step["type"].text() != "tool") continue;
    found.emplace_back(Value::Map{{"name", step["name"]}, {"input", step["input"]}});
  }
  return found;
}

Value run_json(const std::string& id, const AgentWork& made, const Solver& solver) {
  const model::Endpoint& endpoint = solver.endpoint;
  const bool completed = made.outcome.ending == agent::Ending::completed;
  return Value::Map{{"id", id},
                    {"status", completed ? "completed" : "failed"},
                    {"errorCode", completed ? Value() : name(made.outcome.ending)},
                    {"error", completed ? Value() : made.outcome.error},
                    {"provider", solver.own ? "command" : name(endpoint.api)},
                    {"model", endpoint.model},
                    {"usage", agent::usage_json(made.usage, endpoint.price)},
                    {"steps", made.steps}};
}

Value result_json(const Assignment& assignment, const AgentWork& made, const Measurement& measured,
                  const Proof& proof, const Value& run, double withhold) {
  const Spec& spec = assignment.spec;
  return Value::Map{
      {"exercise", spec.slug},
      {"source", http::is_url(spec.source) ? http::shown_url(spec.source) : spec.source},
      {"language", assignment.language.name},
      {"signatures", Value::strings(assignment.signatures)},
      {"ok", proof.holds()},
      {"findings", to_json(proof.findings)},
      {"agent", made.outcome.result},
      {"tests", tests_summary(measured.verdict, spec.slug)},
      {"visible", measured.visible.to_json()},
      {"withhold", withhold},
      {"withheld", to_json(assignment.withheld)},
      {"testsChanged", !made.history.changed_tests.empty()},
      {"testRuns", to_json(made.history.test_runs)},
      {"solutionLines", made.solution.lines()},
      {"toolSteps", tool_steps(made.steps)},
      {"agentRuns", Value::List{run}},
      {"verdict", to_json(measured.verdict, Reveal::full)}};
}

}  // namespace

std::string prepare_output(const std::string& folder) {
  if (folder.empty()) throw InputError("--out needs the name of a folder");
  try {
    make_folders(folder);
  } catch (const JudgeError& error) {
    throw InputError(cat("the output folder '", folder, "' cannot be made: ", error.what()));
  }
  if (!is_folder(folder) || ::access(folder.c_str(), W_OK) != 0) {
    throw InputError(cat("the output folder '", folder, "' is no folder that can be written to"));
  }
  return real_path(folder);
}

std::string readable(const Value& object) {
  std::vector<std::string> lines;
  for (const auto& [key, value] : object.entries()) {
    lines.push_back(cat("  ", json::write(key), ": ", json::write(value)));
  }
  return cat("{\n", join(lines, ",\n"), "\n}\n");
}

Solved solve(const SolveRequest& request) {
  const Spec spec = fetch_spec(request.specs, request.slug);
  const Language& language = spec.language(request.language);
  if (spec.project && request.withhold != 0)
    throw InputError("--withhold needs data cases, and a track's exercises have test programs");
  Assignment assignment{
      spec,
      language,
      spec.project ? Withheld() : choose_withheld(spec.exercise, request.withhold),
      fetch_instructions(spec),
      signatures_of(spec, language),
      secret_paths(spec),
      request.judging.toolchains.python};
  RunReceipts records(request.data);
  const std::string out = prepare_output(request.out);
  assignment.hidden.push_back(records.folder());
  assignment.hidden.insert(assignment.hidden.end(), request.hidden.begin(), request.hidden.end());
  assignment.hidden.push_back(spec.project ? out : cat(out, '/', language.solution_file));

  // The runner is Python in every language.
  language_named("python").find_toolchain(request.judging.toolchains);
  Examiner examiner(spec, language, assignment.withheld, request.judging, request.settings);
  remove_earlier_result(out);
  if (request.on_start) request.on_start(assignment);
  const AgentWork made = attempt(assignment, request.solver, examiner);
  if (made.outcome.ending == agent::Ending::canceled) throw JudgeError("interrupted");
  if (made.steps.empty()) throw JudgeError(made.outcome.error);

  const Measurement measured = examiner.measure(made.solution);
  Proof proof = prove(made.history, made.solution, measured);
  if (!made.why_no_solution.empty()) proof.notes.push_back(made.why_no_solution);
  const std::string id = "run_" + random_token();
  records.add({id, out, made.solution.fingerprint(), spec.collection, fingerprint(spec.cases_text),
               made.history});
  const Value result = result_json(assignment, made, measured, proof,
                                   run_json(id, made, request.solver), request.withhold);
  records.keep_result(id, result);
  for (const File& file : made.solution.files) write_file(cat(out, '/', file.name), file.content);
  write_file(cat(out, '/', result_file), readable(result));
  return {std::move(proof), made.outcome, result};
}

}  // namespace proctor::solve
