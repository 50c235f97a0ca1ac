// KodCode: KodCode-AI/kodcode, pipeline/step2.2_gen_unit_tests.py. pytest runs test_solution.py
// beside solution.py. Any bare script that imports `solution` is read as such a row.

#include "core/base/text.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"
#include "services/dataset/source.h"

namespace proctor {
namespace {

bool recognises(const Value& row) {
  return has(row, "test_code") ||
         (has(row, "test") && (has(row, "test_info") || has(row, "subset")));
}

void read(const Value& row, Problem& problem) {
  problem.statement = statement_of(row);
  std::string tests = tests_text(row, has(row, "test_code") ? "test_code" : "test");
  if (!imports_solution(tests)) tests = with_start("from solution import *\n", tests);
  TestProgram program{.file = {"test_solution.py", std::move(tests)}};
  if (!problem.reference.empty()) program.reference = {{"solution.py", problem.reference.text}};
  problem.tests = std::move(program);
}

}  // namespace

const Format kodcode_format{
    .name = "kodcode",
    .fields = {"question_id", "question", "solution", "test", "test_info"},
    .recognises = recognises,
    .language = only_python,
    .reference =
        [](const Value& row) {
          return Candidate{prompt_text(first_field(row, {"solution", "response"}))};
        },
    .read = read,
};

}  // namespace proctor
