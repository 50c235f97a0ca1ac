// MBPP: google-research/google-research, mbpp/README.md. The assertions run behind the solution.
// Any bare list of assertions or script is read as such a row.

#include "core/base/text.h"
#include "services/dataset/case_lists.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"
#include "services/dataset/source.h"

namespace proctor {
namespace {

Candidate reference(const Value& row) {
  if (!has(row, "code") && !has(row, "canonical_solution")) return first_solution(row);
  const std::string solution = text_field(row, "canonical_solution");
  return {trim(solution).empty() ? text_field(row, "code") : solution};
}

void read(const Value& row, Problem& problem) {
  problem.statement = statement_of(row);
  std::vector<std::string> lines = list_field(row, "test_imports").texts();
  lines.push_back(text_field(row, "test_setup_code"));
  // EvalPlus's copy of MBPP has a script beside the original's few assertions.
  const std::string script = text_field(row, "test");
  lines.push_back(trim(script).empty() ? script_of(list_field(row, "test_list").texts()).text
                                       : script + '\n');
  if (!list_field(row, "challenge_test_list").items().empty()) {
    problem.notes.emplace_back("its challenge_test_list is not run, as MBPP's scores leave it out");
  }
  problem.tests = TestScript{join(lines, "\n")};
}

}  // namespace

const Format mbpp_format{
    .name = "mbpp",
    .fields = {"task_id", "text", "code", "test_list"},
    .has_scripts = true,
    .recognises = [](const Value& row) { return has(row, "test_list"); },
    .language = only_python,
    .reference = reference,
    .read = read,
};

}  // namespace proctor
