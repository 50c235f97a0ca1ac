#include "services/dataset/script_tests.h"

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/judge/assertion_rules.h"
#include "services/dataset/formats/evalplus_tests.h"
#include "services/dataset/tools.h"

namespace proctor {
namespace {

CallTests literal_tests(const std::string& script, const Value::List& calls) {
  const std::vector<std::string_view> lines = split(script, '\n');
  CallTests tests;
  tests.timeout_for_each_call = false;
  for (const Value& call : calls) {
    const auto line = static_cast<std::size_t>(call.at(0).integer());
    tests.add(
        literal_call(line <= lines.size() ? shorten(trim(lines[line - 1]), 80) : "assert", call));
  }
  return tests;
}

}  // namespace

Tests script_tests(Judge& judge, const Problem& problem, const Value& analysis) {
  if (!analysis["error"].is_null()) throw InputError(analysis["error"].text());
  const std::string& script = std::get<TestScript>(problem.tests).text;
  if (const Value& tables = analysis["tables"]; !tables.is_null()) {
    return evalplus_table_tests(judge, problem, tables, sha256(script));
  }
  ProgramTests tests{{.file = {"tests.py", script + analysis["ending"].text()},
                      .shares_globals = true,
                      .prelude = analysis["prelude"].text(),
                      .entry_points = analysis["entry_points"].texts()}};
  if (!analysis["calls"].is_null())
    tests.literal = literal_tests(script, analysis["calls"].items());
  return {std::move(tests), sha256(script)};
}

}  // namespace proctor
