// open-r1's and PrimeIntellect's `verification_info`: huggingface/open-r1 at 1416fa0,
// src/open_r1/rewards.py. That harness passes an output that stops early, which is not followed.

#include "services/dataset/answer_rules.h"
#include "services/dataset/case_lists.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"

namespace proctor {
namespace {

void read(const Value& row, Problem& problem) {
  const Value info = has(row, "verification_info") ? nested_field(row, "verification_info") : row;
  CaseList cases(row);
  cases.add_each(list_field(info, "test_cases"));
  cases.heed(info);
  problem.usual_language = language_of_row(info);
  // The rows come from APPS, TACO and CodeContests, with their solutions.
  give_apps_names(problem);
  cases.give_to(problem, {same_lines_or_decimals, equal_or_wrapped, equal_as_json});
}

}  // namespace

const Format open_r1_format{
    .name = "open-r1",
    .aliases = {"verification_info", "primeintellect"},
    .fields = {"problem_id", "problem_statement", "verification_info", "gold_standard_solution"},
    .recognises =
        [](const Value& row) {
          return has(row, "verification_info") || holds_cases(field(row, "test_cases"));
        },
    .reference = first_solution,
    .read = read,
};

}  // namespace proctor
