// BigCodeBench: bigcode-project/bigcodebench at 47eff25, bigcodebench/evaluate.py and
// eval/__init__.py. The solution and the tests are one module, whose `TestCases` unittest runs.

#include "core/base/text.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"
#include "services/dataset/source.h"

namespace proctor {
namespace {

std::string prompt_of(const Value& row) {
  return text_field(row, has(row, "complete_prompt") ? "complete_prompt" : "code_prompt");
}

Candidate reference(const Value& row) {
  const std::string body = text_field(row, "canonical_solution");
  return {trim(body).empty() ? "" : prompt_of(row) + body};
}

// The harness "calibrates" a whole solution: it puts the prompt's imports and constants before it.
std::string source(const Problem& problem, const Candidate& code) {
  if (code.form == Candidate::Form::completion) return continued_prompt(problem, code);
  if (code.text.starts_with(problem.prompt)) return code.text;
  return with_start(problem.prelude + '\n', code.text);
}

void read(const Value& row, Problem& problem) {
  problem.statement = problem.prompt = prompt_of(row);
  problem.entry_point =
      has(row, "entry_point") ? trim(text_field(row, "entry_point")) : "task_func";
  problem.source = source;
  problem.implicit_imports = {"sys", "os", "os: environ"};
  problem.tests = TestScript{tests_text(row, "test")};
}

}  // namespace

const Format bigcodebench_format{
    .name = "bigcodebench",
    .fields = {"task_id", "complete_prompt", "code_prompt", "canonical_solution", "test"},
    .has_scripts = true,
    .recognises =
        [](const Value& row) {
          return has(row, "test") && (has(row, "complete_prompt") || has(row, "code_prompt"));
        },
    .language = only_python,
    .reference = reference,
    .read = read,
};

}  // namespace proctor
