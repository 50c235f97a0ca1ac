// NeMo Gym's competitive coding: NVIDIA-NeMo/Gym at 07d6b0d, resources_servers/code_gen/app.py,
// which judges with LiveCodeBench's harness.

#include "services/dataset/case_lists.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"

namespace proctor {
namespace {

Value tests_of(const Value& row) {
  return nested_field(has(row, "unit_tests") ? row : nested_field(row, "verifier_metadata"),
                      "unit_tests");
}

void read(const Value& row, Problem& problem) {
  CaseList cases(row);
  cases.add_columns(tests_of(row));
  give_livecodebench_names(problem);
  cases.give_to(problem, livecodebench_rules);
  const Value& request = field(row, "responses_create_params");
  if (!request.is_null()) problem.statement = prompt_text(field(request, "input"));
}

}  // namespace

const Format nemo_gym_format{
    .name = "nemo-gym",
    .aliases = {"nemo", "nemotron"},
    .fields = {"responses_create_params", "verifier_metadata", "hash_id"},
    .recognises =
        [](const Value& row) {
          const Value& own = field(row, "unit_tests");
          return has(own, "inputs") || has(nested_field(row, "verifier_metadata"), "unit_tests");
        },
    .read = read,
};

}  // namespace proctor
