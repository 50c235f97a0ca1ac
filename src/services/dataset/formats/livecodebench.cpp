// LiveCodeBench: LiveCodeBench/LiveCodeBench at 28fef95, lcb_runner/evaluation/testing_util.py.

#include "core/base/text.h"
#include "services/dataset/case_lists.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"
#include "services/dataset/source.h"
#include "services/dataset/wrapped_program.h"

namespace proctor {
namespace {

std::vector<std::string> imports() {
  const std::vector<std::string_view> modules = split(
      "string re datetime collections heapq bisect copy math random statistics itertools "
      "functools operator io sys json",
      ' ');
  std::vector<std::string> rows;
  rows.reserve(modules.size());
  for (const std::string_view module : modules) rows.push_back(cat(module, ": *"));
  rows.emplace_back("typing: *");
  rows.insert(rows.end(), modules.begin(), modules.end());
  return rows;
}

void read(const Value& row, Problem& problem) {
  CaseList cases(row);
  cases.add_each(packed_list(row, "public_test_cases"));
  problem.public_cases = cases.size();
  cases.add_each(packed_list(row, "private_test_cases"));
  give_livecodebench_names(problem);
  cases.give_to(problem, livecodebench_rules);
}

std::string source(const Problem& problem, const Candidate& code) {
  if (code.language != "python") return code.text;
  return with_start("import sys; sys.setrecursionlimit(50000)\n", contest_program(problem, code));
}

}  // namespace

void give_livecodebench_names(Problem& problem) {
  problem.implicit_imports = imports();
  problem.source = source;
}

const Format livecodebench_format{
    .name = "livecodebench",
    .aliases = {"lcb"},
    .fields = {"question_id", "question_content", "public_test_cases", "private_test_cases"},
    .recognises =
        [](const Value& row) {
          return has(row, "public_test_cases") || has(row, "private_test_cases");
        },
    .reference = first_solution,
    .read = read,
};

}  // namespace proctor
