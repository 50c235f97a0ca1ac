#include "features/solve/history.h"

#include "core/base/calendar.h"
#include "core/base/text.h"
#include "core/value/json.h"

namespace proctor::solve {

Value to_json(const std::vector<TestRun>& runs) {
  Value::List list;
  for (const TestRun& run : runs) {
    list.emplace_back(Value::Map{
        {"solution", run.solution}, {"passed", run.score.passed}, {"total", run.score.total}});
  }
  return list;
}

Value to_json(const Withheld& withheld) { return Value::List(withheld.begin(), withheld.end()); }

std::vector<TestRun> read_test_runs(const Value& list) {
  std::vector<TestRun> runs;
  for (const Value& run : list.items()) {
    runs.push_back({run["solution"].text(), {run["passed"].integer(), run["total"].integer()}});
  }
  return runs;
}

Withheld read_withheld(const Value& list) {
  Withheld withheld;
  for (const Value& at : list.items()) withheld.insert(static_cast<std::size_t>(at.integer()));
  return withheld;
}

RunReceipts::RunReceipts(const std::string& data_folder)
    : folder_(real_path(store::data_folder(data_folder))),
      database_(store::database_path(folder_)) {}

void RunReceipts::add(const RunReceipt& record) {
  const History& history = record.history;
  const Value::Map content{{"solution", record.solution},
                           {"collection", record.collection},
                           {"cases", record.cases},
                           {"slug", history.slug},
                           {"language", history.language},
                           {"withheld", to_json(history.withheld)},
                           {"claim", history.claim ? history.claim->to_json() : Value()},
                           {"changedTests", Value::strings(history.changed_tests)},
                           {"testRuns", to_json(history.test_runs)}};
  database_.run("INSERT INTO solves (id, folder, document) VALUES (?, ?, ?)",
                {record.id, record.folder, json::write(content)});
}

void RunReceipts::keep_result(const std::string& id, const Value& result) {
  database_.run("UPDATE solves SET finished = ?, result = ? WHERE id = ?",
                {calendar::now(), json::write(result), id});
}

std::optional<RunReceipt> RunReceipts::with_id(const std::string& id) { return find("id", id); }

std::optional<RunReceipt> RunReceipts::for_folder(const std::string& folder) {
  return find("folder", folder);
}

std::optional<RunReceipt> RunReceipts::find(std::string_view column, const std::string& value) {
  const std::vector<store::Row> rows =
      database_.run(cat("SELECT id, folder, document FROM solves WHERE ", column,
                        " = ? ORDER BY rowid DESC LIMIT 1"),
                    {value});
  if (rows.empty()) return std::nullopt;
  const Value content = json::parse(rows[0].at(2).text());
  return RunReceipt{rows[0].at(0).text(),
                    rows[0].at(1).text(),
                    content["solution"].text(),
                    content["collection"].text(),
                    content["cases"].text(),
                    {content["slug"].text(), content["language"].text(),
                     read_withheld(content["withheld"]), Score::from_json(content["claim"]),
                     content["changedTests"].texts(), read_test_runs(content["testRuns"])}};
}

}  // namespace proctor::solve
