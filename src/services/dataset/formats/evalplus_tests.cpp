#include "services/dataset/formats/evalplus_tests.h"

#include <algorithm>

#include "core/base/cache.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/value/wire.h"
#include "services/dataset/formats/evalplus_rules.h"
#include "services/dataset/summary.h"
#include "services/dataset/tools.h"

namespace proctor {
namespace {

// The user's limits are for the samples. With those, a tight one would lose the answers.
constexpr RunSettings reference_settings{
    .timeout = Seconds(60), .memory = 4096_MiB, .describe_passed = false};

// What the reference returns for each call, as a frame each; an empty one for an answer past the
// limits of a value.
std::string reference_answers(Judge& judge, const Problem& problem, const std::string& function,
                              const Value::List& calls) {
  const std::string key =
      cache_key(judge, wire::encode(Value::List{problem.reference.text, function, calls}));
  if (auto cached = cache::load("answers", key)) return std::move(*cached);
  if (trim(problem.reference.text).empty()) throw InputError("it has no reference to give answers");

  // Each result is kept encoded as it arrives: all of them as values could take gigabytes.
  std::vector<std::string> frames(calls.size());
  Tests tests{CallTests()};
  for (std::size_t at = 0; at < calls.size(); ++at) {
    const auto keep = [&frame = frames[at]](const Value& got, const Value&) {
      frame = wire::frame(got);
      return true;
    };
    // No result is identical to this one, so every result reaches the comparison.
    std::get<CallTests>(tests.content)
        .add({.name = cat("input ", at + 1),
              .function = function,
              .arguments = calls[at].items(),
              .expected = Value::opaque("any result"),
              .comparison = keep});
  }
  const Submission reference{"python", {"solution.py", problem.reference.text}};
  Verdict verdict = judge.judge(reference, tests, reference_settings);
  // Since every result is accepted, an answer is only wrong by being too large to send.
  std::size_t too_large = 0;
  for (std::size_t at = 0; at < verdict.cases.size(); ++at) {
    if (verdict.cases[at].status != Status::wrong_answer || ++too_large == calls.size()) continue;
    verdict.cases[at].status = Status::passed;
    frames[at].assign(wire::header_size, '\0');
  }
  if (verdict.passed() != calls.size()) {
    throw InputError("its reference gives no answers: " + summary(verdict));
  }
  std::string answers = join(frames, "");
  cache::store("answers", key, answers);
  return answers;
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

Tests evalplus_table_tests(Judge& judge, const Problem& problem, const Value& tables,
                           std::string digest) {
  const std::string& function = tables["function"].text();
  Tests tests{CallTests(), std::move(digest)};
  add_evalplus_group(judge, problem, function,
                     {problem, function, tables["tolerance"].real(), tables["as_sets"].boolean()},
                     {"input", tables["inputs"].items()}, tables["results"], tests);
  return tests;
}

Tests reference_tests(Judge& judge, const Problem& problem, const ReferenceInputs& inputs) {
  Tests tests{CallTests()};
  for (const ReferenceInputs::Group& group : inputs.groups) {
    add_evalplus_group(judge, problem, problem.entry_point,
                       {problem, problem.entry_point, inputs.tolerance, false}, group, {}, tests);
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
