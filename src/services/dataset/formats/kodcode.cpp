// KodCode: KodCode-AI/kodcode at 1d3515b, pipeline/step2.2_gen_unit_tests.py. pytest runs
// test_solution.py, which opens with `from solution import *`. The tests of a row in the style
// `online_judge` are lists of inputs and outputs.

#include "core/base/text.h"
#include "services/dataset/case_lists.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"
#include "services/dataset/source.h"

namespace proctor {
namespace {

bool recognises(const Value& row) {
  return has(row, "test_code") ||
         (has(row, "test") && (has(row, "test_info") || has(row, "subset")));
}

const char* tests_field(const Value& row) { return has(row, "test_code") ? "test_code" : "test"; }

bool has_streams(const Value& row) {
  const Value& tests = field(row, tests_field(row));
  return !tests.is_string() || trim(tests.text()).starts_with('{');
}

void read(const Value& row, Problem& problem) {
  if (has_streams(row)) {
    const Value tests = nested_field(row, tests_field(row));
    CaseList cases(row);
    cases.add_columns(
        Value::Map{{"inputs", field(tests, "stdin")}, {"outputs", field(tests, "stdout")}});
    return cases.give_to(problem, livecodebench_rules);
  }
  problem.statement = statement_of(row);
  problem.tests =
      test_file(with_start("from solution import *\n", tests_text(row, tests_field(row))));
}

}  // namespace

const Format kodcode_format{
    .name = "kodcode",
    .fields = {"question_id", "question", "solution", "test", "test_info"},
    .recognises = recognises,
    .language = [](const Value& row) { return has_streams(row) ? nullptr : only_python(row); },
    .reference =
        [](const Value& row) {
          return Candidate{prompt_text(first_field(row, {"solution", "response"}))};
        },
    .read = read,
};

}  // namespace proctor
