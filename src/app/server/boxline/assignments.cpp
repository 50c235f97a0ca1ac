#include "app/server/boxline/assignments.h"

#include "core/base/text.h"
#include "core/value/json.h"
#include "services/dataset/exercism.h"

namespace proctor::server::boxline {
namespace {

constexpr Bytes largest_file = 8_MiB;

// Where Boxline's solve-and-test example leaves its files.
constexpr const char* example_solution = "exercise/solution.py";
constexpr const char* example_cases = "exercise/canonical-data.json";

}  // namespace

request::Answer Assignments::judge(const Assignment& assignment, const std::string& solution) {
  const std::atomic<bool> cancelled = false;
  const Value::Map request{
      {"language", assignment.language}, {"cases", assignment.cases}, {"solution", solution}};
  return orders_.fulfil(orders_.read(request), cancelled);
}

void Assignments::check(const Assignment& assignment) {
  const request::Answer answer = judge(assignment, "");
  if (status_named(answer.status)) return;
  if (answer.status == "bad_input") throw InputError(answer.document["message"].text());
  throw JudgeError(answer.document["message"].text());
}

void Assignments::add(const std::string& session_id, const Assignment& assignment) {
  database_.run("INSERT INTO assignments VALUES (?, ?, ?, ?)",
                {session_id, assignment.language, assignment.solution_path, assignment.cases});
}

std::optional<Assignment> Assignments::find(const hosting::HostedSession& session) {
  constexpr const char* yours = "the cases that you gave";
  const auto rows = database_.run(
      "SELECT language, solution, cases FROM assignments WHERE session = ?", {session.id()});
  if (!rows.empty()) {
    return Assignment{rows[0].at(0).text(), rows[0].at(1).text(), rows[0].at(2).text(), yours,
                      true};
  }
  try {
    // The first release's page kept its assignment with the session.
    if (const Value kept = session.record()["userMetadata"]["assignment"]; kept.is_map()) {
      const std::string path = kept["solution"].text();
      return Assignment{std::string(language_of_file(path).name), path, kept["cases"].text(),
                        yours};
    }
    return Assignment{"python", example_solution, session.files().read(example_cases, largest_file),
                      cat(example_cases, ", which the agent could have changed")};
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

Value::Map Assignments::score(const Assignment& assignment, const hosting::HostedSession& session) {
  const std::size_t total = parse_exercise(assignment.cases, "the cases").cases.size();
  const auto nothing = [&](std::string_view why) {
    return Value::Map{{"passed", 0}, {"total", total}, {"no_solution", why}};
  };
  std::string solution;
  try {
    solution = session.files().read(assignment.solution_path, largest_file);
  } catch (const shell::FileError& error) {
    return nothing(error.what());
  }
  const request::Answer answer = judge(assignment, solution);
  if (!status_named(answer.status)) throw JudgeError(answer.document["message"].text());
  return {{"passed", answer.document["passed"]}, {"total", total}, {"verdict", answer.document}};
}

void Assignments::measure(const std::string& run_id, const hosting::HostedSession& session,
                          const Value& error_code) {
  const std::optional<Assignment> assignment = find(session);
  if (!assignment) return;
  Value::Map fields;
  try {
    if (error_code.is_string() && error_code.text().starts_with("model_")) {
      throw JudgeError("the model's service failed, which says nothing of the agent");
    }
    fields = score(*assignment, session);
  } catch (const std::exception& error) {
    fields = {{"error", error.what()}};
  }
  fields.insert(fields.end(), {{"solution", assignment->solution_path},
                               {"source", assignment->source},
                               {"given_as_judged", assignment->given_as_judged},
                               {"measured_ms", calendar::now()}});
  database_.run("INSERT OR REPLACE INTO measurements VALUES (?, ?)", {run_id, json::write(fields)});
}

Value Assignments::measurement(const std::string& run_id) {
  const auto rows = database_.run("SELECT document FROM measurements WHERE run = ?", {run_id});
  return rows.empty() ? Value() : json::parse(rows[0].at(0).text());
}

}  // namespace proctor::server::boxline
