// AceCode: TIGER-AI-Lab/AceCoder at e37ef2a, src/acecoder/evalplus_eval.py. Each assertion runs in
// the solution's names.

#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"
#include "services/dataset/source.h"

namespace proctor {
namespace {

const char* tests_field(const Value& row) {
  return has(row, "test_cases") ? "test_cases" : "tests";
}

bool recognises(const Value& row) {
  const Value& tests = field(row, tests_field(row));
  return (has(row, "inferences") || has(row, "question")) && tests.is_sequence() &&
         !holds_cases(tests);
}

// A generation that passed every test when the data set was made.
Candidate reference(const Value& row) {
  const Value inferences = list_field(row, "inferences");
  for (const Value& inference : inferences.items()) {
    const Value& rate = field(inference, "pass_rate");
    if (rate.is_number() && rate.real() == 1) return {text_field(inference, "completion")};
  }
  return {};
}

void read(const Value& row, Problem& problem) {
  problem.statement = statement_of(row);
  problem.tests = script_of(list_field(row, tests_field(row)).texts());
}

}  // namespace

const Format acecode_format{
    .name = "acecode",
    .aliases = {"acecoder"},
    .fields = {"id", "question", "test_cases", "inferences"},
    .has_scripts = true,
    .recognises = recognises,
    .language = only_python,
    .reference = reference,
    .read = read,
};

}  // namespace proctor
