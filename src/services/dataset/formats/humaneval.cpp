// HumanEval: openai/human-eval at 6d43fb9, human_eval/execution.py. The program is the prompt, the
// completion, the test, and `check(entry_point)`.

#include "core/base/text.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"
#include "services/dataset/source.h"

namespace proctor {
namespace {

bool recognises(const Value& row) {
  return has(row, "entry_point") && (has(row, "test") || has(row, "canonical_solution"));
}

void read(const Value& row, Problem& problem) {
  require(row, "HumanEval", {"test"});
  read_prompt(row, problem);
  problem.tests = TestScript{tests_text(row, "test")};
}

}  // namespace

const Format humaneval_format{
    .name = "humaneval",
    .fields = {"task_id", "prompt", "entry_point", "test", "canonical_solution"},
    .has_scripts = true,
    .recognises = recognises,
    .language = only_python,
    .reference = prompt_and_body,
    .read = read,
};

}  // namespace proctor
