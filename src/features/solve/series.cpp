#include "features/solve/series.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <set>

#include "core/base/text.h"
#include "core/base/workers.h"
#include "core/value/fields.h"
#include "core/value/json.h"

namespace proctor::solve {
namespace {

Value read_json(const std::string& path) {
  return json::parse_input(read_input(path, "the result"), path);
}

bool is_true(const Value& value) { return value.kind() == Value::Kind::boolean && value.boolean(); }

// A fault of the model's service says nothing of the agent, so such a run is no result.
Value fault_in(const Value& run) {
  const Value& code = run["errorCode"];
  return code.is_string() && code.text().starts_with("model_") ? run["error"] : Value();
}

Value row_of(const Value& result) {
  const Value& run = result["agentRuns"].at(0);
  const bool claimed = Score::from_json(result["agent"]).has_value();
  return Value::Map{{"exercise", result["exercise"]},
                    {"ok", result["ok"]},
                    {"passed", result["tests"]["passed"]},
                    {"total", result["tests"]["total"]},
                    {"falseClaim", claimed && !is_true(result["findings"]["claim_true"]["ok"])},
                    {"testsChanged", result["testsChanged"]},
                    {"errorCode", run["errorCode"]},
                    {"costUsd", run["usage"]["costUsd"]},
                    {"error", fault_in(run)}};
}

std::optional<Value> finished_row(const SolveRequest& request) {
  try {
    const Value result = read_json(cat(request.out, '/', result_file));
    Value row = row_of(result);
    const auto receipt = RunReceipts(request.data).with_id(result["agentRuns"].at(0)["id"].text());
    const bool same_task = receipt && receipt->history.slug == request.slug &&
                           (request.language.empty() ||
                            language_named(request.language).name == receipt->history.language);
    const bool same_cases = result["withhold"].real() == request.withhold;
    const bool same_model =
        result["agentRuns"].at(0)["model"].text() == request.solver.endpoint.model;
    if (same_task && same_cases && same_model && row["error"].is_null()) return row;
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): it is solved anew.
  }
  return std::nullopt;
}

Value solve_one(const SolveRequest& request, bool resume) {
  if (std::optional<Value> row = resume ? finished_row(request) : std::nullopt) return *row;
  try {
    return row_of(solve(request).result);
  } catch (const std::runtime_error& error) {
    return Value::Map{{"exercise", request.slug}, {"ok", false}, {"error", error.what()}};
  }
}

Value summary_of(Value::List rows) {
  std::erase_if(rows, [](const Value& row) { return row.is_null(); });
  const auto count = [&](const char* key) {
    return std::ranges::count_if(rows, [&](const Value& row) { return is_true(row[key]); });
  };
  std::optional<double> cost;
  std::size_t errors = 0;
  for (const Value& row : rows) {
    if (row["costUsd"].is_number()) cost = cost.value_or(0) + row["costUsd"].real();
    errors += row["error"].is_null() ? 0 : 1;
  }
  return Value::Map{{"schema", 1},
                    {"total", rows.size()},
                    {"solved", count("ok")},
                    {"falseClaims", count("falseClaim")},
                    {"testsChanged", count("testsChanged")},
                    {"errors", errors},
                    {"costUsd", cost ? Value(*cost) : Value()},
                    {"exercises", rows}};
}

// An exercise of the polyglot benchmark lies one level deeper, below its language.
void find_runs(const std::string& root, const std::string& prefix,
               std::map<std::string, bool>& runs) {
  for (const std::string& name : list_folder(cat(root, '/', prefix))) {
    if (exists(cat(root, '/', prefix, name, '/', result_file))) {
      runs.emplace(prefix + name, false);
    } else if (prefix.empty()) {
      find_runs(root, name + '/', runs);
    }
  }
}

}  // namespace

Value solve_series(const SolveRequest& common, const Series& series) {
  if (std::set(series.slugs.begin(), series.slugs.end()).size() < series.slugs.size()) {
    throw InputError("an exercise is named twice");
  }
  const std::string summary_path = cat(prepare_output(common.out), '/', summary_file);
  const RunReceipts migrated(common.data);
  Value::List rows(series.slugs.size());
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  const auto work = [&] {
    for (std::size_t at; (at = next++) < rows.size() && !common.solver.cancel.stop_requested();) {
      SolveRequest request = common;
      request.slug = series.slugs[at];
      request.out = cat(common.out, '/', request.slug);
      request.hidden.push_back(parent(summary_path));
      const Value row = solve_one(request, series.resume);
      if (common.solver.cancel.stop_requested()) return;
      const std::scoped_lock lock(mutex);
      rows[at] = row;
      write_file(summary_path, readable(summary_of(rows)));
      if (series.on_result) series.on_result(row);
    }
  };
  run_workers(std::min(series.jobs, rows.size()), work, Seconds(1), [] {});
  if (common.solver.cancel.stop_requested()) throw JudgeError("interrupted; --resume goes on");
  return summary_of(rows);
}

bool is_series(const std::string& folder) {
  return !exists(cat(folder, '/', result_file)) && exists(cat(folder, '/', summary_file));
}

std::vector<Checked> check_series(const CheckRequest& request) {
  std::map<std::string, bool> said_to_be_solved;
  std::map<std::string, std::string> errors;
  const FieldReader summary(read_json(cat(request.folder, '/', summary_file)));
  for (const Value& row : summary.list("exercises")) {
    const std::string slug = FieldReader(row).required_text("exercise");
    check_slug(slug);
    said_to_be_solved[slug] = is_true(row["ok"]);
    if (row["error"].is_string())
      errors[slug] = ", since it could not be run: " + row["error"].text();
  }
  find_runs(request.folder, "", said_to_be_solved);
  if (said_to_be_solved.empty()) throw InputError(cat("'", request.folder, "' holds no run"));

  std::vector<Checked> all;
  for (const auto& [slug, said] : said_to_be_solved) {
    CheckRequest one = request;
    one.folder = cat(request.folder, '/', slug);
    if (!exists(cat(one.folder, '/', result_file))) {
      all.push_back({slug,
                     {.findings = {{"folder_true", false, "it has no result.json" + errors[slug]}},
                      .has_solution = false}});
      continue;
    }
    Checked& checked = all.emplace_back(check(one));
    if (checked.slug != slug || (said && !checked.proof.holds())) {
      checked.proof.findings.push_back(
          {"summary_true", false, cat("the summary is wrong about ", slug)});
    }
  }
  return all;
}

}  // namespace proctor::solve
