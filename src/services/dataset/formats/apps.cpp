// APPS and TACO: hendrycks/apps, eval/testing_util.py.

#include "services/dataset/answer_rules.h"
#include "services/dataset/case_lists.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"

namespace proctor {
namespace {

void read(const Value& row, Problem& problem) {
  problem.statement = statement_of(row);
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
  CaseList cases;
  cases.add_columns(has(row, "input_output") ? nested_field(row, "input_output") : row);
  cases.give_to(problem, {same_words_and_near_numbers, equal_or_wrapped});
}

}  // namespace

const Format apps_format{
    .name = "apps",
    .aliases = {"taco"},
    .fields = {"problem_id", "question", "input_output", "solutions"},
    .recognises = [](const Value& row) { return has(row, "input_output") || has(row, "inputs"); },
    .reference = first_solution,
    .read = read,
};

}  // namespace proctor
