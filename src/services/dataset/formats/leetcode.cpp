// LeetCodeDataset: newfacade/LeetCodeDataset at 182cd19, eval_lcd/execution.py. The prompt is only
// imports and helpers, and precedes every solution. The entry point is an expression.

#include "core/base/text.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"
#include "services/dataset/source.h"

namespace proctor {
namespace {

bool recognises(const Value& row) {
  const Value& entry_point = field(row, "entry_point");
  return has(row, "test") && entry_point.is_string() && contains(entry_point.text(), "().");
}

Candidate reference(const Value& row) {
  return {prompt_text(first_field(row, {"completion", "canonical_solution"}))};
}

void read(const Value& row, Problem& problem) {
  problem.statement = statement_of(row);
  const std::string entry_point(trim(text_field(row, "entry_point")));
  problem.tests = TestScript{cat(tests_text(row, "test"), "\ncheck(", entry_point, ")\n")};
  problem.entry_point = entry_point.substr(0, entry_point.find('('));
  problem.prompt = code_in_prompt(row);
  // A trainer's data set has its own request in the place of the prompt.
  if (!contains(problem.prompt, "import ")) return give_leetcode_names(problem);
  problem.source = [](const Problem& prepared, const Candidate& code) {
    return with_start(prepared.prelude + '\n', code.text);
  };
}

}  // namespace

const Format leetcode_format{
    .name = "leetcode",
    .aliases = {"leetcodedataset"},
    .fields = {"task_id", "prompt", "completion", "entry_point", "test", "query"},
    .has_scripts = true,
    .recognises = recognises,
    .language = only_python,
    .reference = reference,
    .read = read,
};

}  // namespace proctor
