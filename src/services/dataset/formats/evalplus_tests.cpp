#include "services/dataset/formats/evalplus_tests.h"

#include <algorithm>
#include <memory>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/value/wire.h"
#include "services/dataset/formats/evalplus_rules.h"
#include "services/dataset/formats/reference_answers.h"

namespace proctor {
namespace {

void add_answered_by_reference(Judge& judge, const Problem& problem, EvalPlusRules rules,
                               const ReferenceInputs::Group& group, Tests& tests) {
  const auto answers = std::make_shared<const ReferenceAnswers>(judge, problem.reference.text,
                                                                rules.function(), group.calls);
  for (std::size_t at = 0; at < group.calls.size(); ++at) {
    const std::string name = cat(group.name, ' ', at + 1), encoded = answers->encoded(at);
    if (encoded.empty()) {
      tests.notes.push_back(name + " is left out: its answer is past the limits of a value");
      continue;
    }
    const Value answer = wire::decode(encoded);
    CallTests::Call call = rules.call(name, group.calls[at].items(), answer);
    // A rule may expect a truth in the answer's place.
    if (answers->is_on_disk(at) && call.expected.kind() == answer.kind()) {
      call.fetch_expected = [answers, at] { return answers->encoded(at); };
    }
    std::get<CallTests>(tests.content).add(call);
  }
}

}  // namespace

Tests evalplus_table_tests(Judge& judge, const Problem& problem, const Value& tables,
                           std::string digest) {
  EvalPlusRules rules(problem, tables["function"].text(), tables["tolerance"].real(),
                      tables["as_sets"].boolean());
  const Value::List& inputs = tables["inputs"].items();
  const Value& results = tables["results"];
  Tests tests{CallTests(), std::move(digest)};
  if (results.is_null()) {
    add_answered_by_reference(judge, problem, rules, {"input", inputs}, tests);
    return tests;
  }
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    std::get<CallTests>(tests.content)
        .add(rules.call(cat("input ", at + 1), inputs[at].items(), results.at(at)));
  }
  return tests;
}

Tests reference_tests(Judge& judge, const Problem& problem, const ReferenceInputs& inputs) {
  Tests tests{CallTests()};
  for (const ReferenceInputs::Group& group : inputs.groups) {
    add_answered_by_reference(
        judge, problem, {problem, problem.entry_point, inputs.tolerance, false}, group, tests);
  }
  tests.sha256 = sha256(problem.reference.text + std::get<CallTests>(tests.content).requests());
  return tests;
}

std::size_t base_case_count(const CallTests& tests) {
  return std::ranges::count_if(tests.calls(), [](const CallTests::Prepared& call) {
    return call.name.starts_with("base_input");
  });
}

}  // namespace proctor
