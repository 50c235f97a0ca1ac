#include "services/dataset/script_tests.h"

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/value/wire.h"
#include "services/dataset/assertion_rules.h"
#include "services/dataset/evalplus_rules.h"
#include "services/dataset/source.h"
#include "services/dataset/tools.h"

namespace proctor {
namespace {

CallTests literal_tests(const std::string& script, const Value::List& calls) {
  const std::vector<std::string_view> lines = split(script, '\n');
  CallTests tests;
  tests.timeout_for_each_call = false;
  for (const Value& call : calls) {
    const auto line = static_cast<std::size_t>(call.at(0).integer());
    tests.add({.name = line <= lines.size() ? shorten(trim(lines[line - 1]), 80) : "assert",
               .function = call.at(1).text(),
               .arguments = call.at(2).items(),
               .keywords = call.at(3).texts(),
               .expected = call.at(5),
               .comparison = assertion_rule(call.at(4).text(), call.at(6).items())});
  }
  return tests;
}

// Takes the answers from the reference where `answers` is null.
void add_evalplus_group(Judge& judge, const Problem& problem, const std::string& function,
                        EvalPlusRules rules, const ReferenceInputs::Group& group,
                        const Value& answers, Tests& tests) {
  const std::string frames =
      answers.is_null() ? reference_answers(judge, problem, function, group.calls) : "";
  std::string_view rest = frames;
  for (std::size_t at = 0; at < group.calls.size(); ++at) {
    std::string name = cat(group.name, ' ', at + 1);
    Value answer;
    if (answers.is_null()) {
      const std::string_view encoded = rest.substr(wire::header_size, wire::frame_size(rest));
      rest.remove_prefix(wire::header_size + encoded.size());
      if (encoded.empty()) {
        tests.notes.push_back(name + " is left out: its answer is past the limits of a value");
        continue;
      }
      answer = wire::decode(encoded);
    } else {
      answer = answers.at(at);
    }
    std::get<CallTests>(tests.content).add(rules.call(name, group.calls[at].items(), answer));
  }
}

}  // namespace

Tests script_tests(Judge& judge, const Problem& problem, const Value& analysis) {
  if (!analysis["error"].is_null()) throw InputError(analysis["error"].text());
  const std::string& script = std::get<TestScript>(problem.tests).text;
  if (const Value& tables = analysis["tables"]; !tables.is_null()) {
    const std::string& function = tables["function"].text();
    Tests tests{CallTests(), sha256(script)};
    add_evalplus_group(judge, problem, function,
                       {problem, function, tables["tolerance"].real(), tables["as_sets"].boolean()},
                       {"input", tables["inputs"].items()}, tables["results"], tests);
    return tests;
  }
  const std::string text = script + analysis["ending"].text();
  if (analysis["is_suite"].boolean()) {
    // Only in a file that imports the solution does the judge look for tests that nothing calls,
    // and for what cannot be sealed.
    const std::string start = cat(analysis["prelude"].text(), "\nfrom solution import ",
                                  join(analysis["entry_points"].texts(), ", "), '\n');
    return {ProgramTests{{.file = {"tests.py", with_start(start, text)}}}, sha256(script)};
  }
  ProgramTests tests{{.file = {"tests.py", text},
                      .shares_globals = true,
                      .prelude = analysis["prelude"].text(),
                      .entry_points = analysis["entry_points"].texts()}};
  if (!analysis["calls"].is_null())
    tests.literal = literal_tests(script, analysis["calls"].items());
  return {std::move(tests), sha256(script)};
}

Tests reference_tests(Judge& judge, const Problem& problem, const ReferenceInputs& inputs) {
  Tests tests{CallTests()};
  for (const ReferenceInputs::Group& group : inputs.groups) {
    add_evalplus_group(judge, problem, problem.entry_point,
                       {problem, problem.entry_point, inputs.tolerance, false}, group, {}, tests);
  }
  tests.sha256 = sha256(problem.reference + std::get<CallTests>(tests.content).requests());
  return tests;
}

}  // namespace proctor
