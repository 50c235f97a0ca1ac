// HumanEval+ and MBPP+: evalplus 0.3.1, evalplus/eval/__init__.py and evalplus/data/mbpp.py.
// evalplus_inputs.cpp restores the arguments' types, and evalplus_rules.cpp compares.

#include "core/base/error.h"
#include "services/dataset/formats/evalplus_inputs.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"
#include "services/dataset/source.h"

namespace proctor {
namespace {

void read(const Value& row, Problem& problem) {
  require(row, "EvalPlus", {"prompt", "entry_point", "canonical_solution"});
  read_prompt(row, problem);
  ReferenceInputs inputs{.tolerance = has(row, "atol") ? field(row, "atol").real() : 0};
  for (const char* name : {"base_input", "plus_input"}) {
    Value::List calls = list_field(row, name).items();
    for (Value& call : calls) call = restore_evalplus_types(problem.id, call.items());
    if (!calls.empty()) inputs.groups.push_back({name, std::move(calls)});
  }
  if (inputs.groups.empty()) throw InputError("it has no tests");
  problem.tests = std::move(inputs);
}

}  // namespace

const Format evalplus_format{
    .name = "evalplus",
    .aliases = {"humanevalplus", "mbppplus"},
    .fields = {"task_id", "prompt", "entry_point", "canonical_solution", "base_input",
               "plus_input"},
    .recognises = [](const Value& row) { return has(row, "base_input") || has(row, "plus_input"); },
    .language = only_python,
    .reference = prompt_and_body,
    .read = read,
};

}  // namespace proctor
