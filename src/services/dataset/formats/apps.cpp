// APPS and TACO: hendrycks/apps at b45c0ed, eval/testing_util.py, and FlagOpen/TACO at 245eba3,
// metrics/testing_util.py. Any bare `inputs` and `outputs` are read as such a row.

#include "services/dataset/case_lists.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"
#include "services/dataset/wrapped_program.h"

namespace proctor {
namespace {

void read(const Value& row, Problem& problem) {
  CaseList cases(row);
  cases.add_columns(has(row, "input_output") ? nested_field(row, "input_output") : row);
  give_apps_names(problem);
  cases.give_to(problem, apps_rules);
}

bool recognises(const Value& row) {
  return has(row, "input_output") ||
         (has(row, "inputs") && !has(row, "functional") && !has(row, "pytest"));
}

}  // namespace

void give_apps_names(Problem& problem) {
  problem.source = contest_program;
  problem.implicit_imports = {"sys",
                              "time",
                              "itertools",
                              "collections",
                              "math",
                              "fractions",
                              "random",
                              "heapq",
                              "numpy as np",
                              "sys: stdin stdout",
                              "itertools: accumulate combinations permutations product",
                              "collections: ChainMap Counter OrderedDict defaultdict deque",
                              "functools: lru_cache",
                              "math: ceil cos exp fabs floor gcd log log2 sin sqrt tan",
                              "typing: List Tuple",
                              "heapq: *"};
}

const Format apps_format{
    .name = "apps",
    .aliases = {"taco"},
    .fields = {"problem_id", "question", "input_output", "solutions"},
    .recognises = recognises,
    .reference = first_solution,
    .read = read,
};

}  // namespace proctor
