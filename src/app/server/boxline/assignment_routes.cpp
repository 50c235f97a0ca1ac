#include <algorithm>

#include "app/server/boxline/api.h"
#include "core/base/text.h"
#include "features/solve/withholding.h"

// The page's own routes for agent runs, beside Boxline's.
namespace proctor::server::boxline {
namespace {

constexpr std::int64_t session_seconds = 1800, idle_seconds = 60;
constexpr const char* cases_path = "cases.json";

Value claim_schema() {
  const Value count = Value::Map{{"type", "integer"}};
  return Value::Map{{"type", "object"},
                    {"required", Value::strings({"passed", "total"})},
                    {"properties", Value::Map{{"passed", count}, {"total", count}}}};
}

std::string instructions(const Language& language, const Exercise& exercise) {
  std::vector<std::string> declarations;
  for (const Signature& signature : exercise.signatures()) {
    declarations.push_back("    " + language.declare(signature));
  }
  return cat("Write the solution in ", language.title, ", in /workspace/", language.solution_file,
             ", with only the standard library. Define:\n\n", join(declarations, "\n"),
             "\n\nEach of the ", exercise.cases.size(), " cases in /workspace/", cases_path,
             " calls the function for its property with the values of its input. Where it expects "
             "an \"error\", the call must throw. Test your solution, and report how many pass.");
}

Response assign(Project& project, const Request& request) {
  const FieldReader body(request.json());
  const std::string task = needed_text(body, "task");
  const Language& language = language_named(needed_text(body, "language"));
  language.require(TestKind::calls);
  const Exercise exercise = parse_exercise(needed_text(body, "cases"), "the cases");
  // A file may hold cases that later ones replace. The agent gets only those that are judged.
  const Assignment assignment{std::string(language.name), std::string(language.solution_file),
                              solve::visible_cases_text(exercise, {})};
  project.assignments.check(assignment);
  find_endpoint({}, {});

  const Value spec = Value::Map{{"browser", false}, {"shell", true}, {"idleTimeout", idle_seconds}};
  const Sessions::Handle session =
      project.sessions.create(read_session_spec(FieldReader(spec), session_seconds));
  session->files().write(cases_path, assignment.cases);
  project.assignments.add(session->id(), assignment);
  const Value run = Value::Map{{"sessionId", session->id()},
                               {"task", cat(task, "\n\n", instructions(language, exercise))},
                               {"output", claim_schema()}};
  return json_response(project.runs.create(FieldReader(run)), 201);
}

// A run that ended without a measurement (a restart, an earlier release) gets it at the first look.
Response measurement(Project& project, const Request& request) {
  const StoredObject run = project.run(request)->record();
  if (is_working(run)) throw HttpError(409, "invalid_state", "the run has not ended");
  const std::string id = run["id"].text();
  if (project.assignments.measurement(id).is_null()) {
    project.assignments.measure(id, *project.sessions.find(run["sessionId"].text()),
                                run["errorCode"]);
  }
  return json_response(Value::Map{{"measurement", project.assignments.measurement(id)}});
}

Response measurements(Project& project, const Request& request) {
  Value::Map by_run;
  for (const std::string& id : query_list(request, "runs")) {
    const Value stored = project.assignments.measurement(id);
    if (stored.is_null()) continue;
    Value::Map brief = stored.entries();
    std::erase_if(brief, [](const auto& entry) { return entry.first.text() == "verdict"; });
    by_run.emplace_back(id, std::move(brief));
  }
  return json_response(by_run);
}

}  // namespace

void add_assignment_routes(Api& api) {
  api.add_once("/assignments", assign);
  api.add("GET", "/measurements", measurements);
  api.add("GET", "/measurements/{id}", measurement);
}

}  // namespace proctor::server::boxline
