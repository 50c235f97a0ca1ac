// code-r1: ganler/code-r1 at 443f8da, verl/utils/reward_score/coder1/__init__.py. A `functional`
// script runs behind the solution, and a `pytest` file beside it. Any bare script that imports
// `solution` is read as the latter.

#include "core/base/error.h"
#include "services/dataset/case_lists.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"
#include "services/dataset/source.h"

namespace proctor {
namespace {

bool has_script(const Value& row) { return has(row, "functional") || has(row, "pytest"); }

void read(const Value& row, Problem& problem) {
  if (!has_script(row)) return apps_format.read(row, problem);
  if (truthy(field(row, "inputs")) || (has(row, "functional") && has(row, "pytest"))) {
    throw InputError("it has more than one of 'functional', 'pytest' and 'inputs'");
  }
  problem.statement = statement_of(row);
  if (has(row, "pytest")) {
    problem.tests = test_file(tests_text(row, "pytest"));
    return;
  }
  problem.tests = TestScript{tests_text(row, "functional")};
  give_leetcode_names(problem);
}

}  // namespace

const Format code_r1_format{
    .name = "code-r1",
    .fields = {"functional", "pytest"},
    .has_scripts = true,
    .recognises = [](const Value& row) { return has_script(row) || has(row, "inputs"); },
    .language = [](const Value& row) { return has_script(row) ? only_python(row) : nullptr; },
    .reference = first_solution,
    .read = read,
};

}  // namespace proctor
