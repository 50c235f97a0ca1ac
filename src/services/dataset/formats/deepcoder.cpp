// DeepCoder: agentica-project/rllm at 874daa4, rllm/rewards/code_reward.py and code_utils/. Its
// `tests` are LiveCodeBench's cases, PrimeIntellect's or Codeforces's cases, TACO's two lists, or
// code-r1's script, and each keeps the rules of its source. Any bare list of cases is such a row.

#include <algorithm>

#include "core/base/text.h"
#include "core/language/guest_files.h"
#include "services/dataset/answer_rules.h"
#include "services/dataset/case_lists.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"
#include "services/dataset/source.h"

namespace proctor {
namespace {

std::vector<std::string> imports() {
  return {"sys",
          "io",
          "os",
          "copy",
          "string",
          "math",
          "collections",
          "bisect",
          "heapq",
          "functools",
          "random",
          "itertools",
          "operator",
          "re",
          "datetime",
          "numpy as np",
          "pandas as pd",
          "typing: *",
          "itertools: *",
          "collections: *",
          "bisect: *",
          "heapq: *",
          "functools: *",
          "math: *",
          "copy: deepcopy",
          "string: ascii_lowercase ascii_uppercase",
          "random: randrange shuffle",
          "operator: itemgetter sub xor or_ iand",
          "os.path: commonprefix",
          "time: time"};
}

bool mentions_nodes(std::string_view code) {
  return std::ranges::any_of(
      std::array{"ListNode", "TreeNode", "list_node", "tree_node", "is_same_"},
      [&](const char* name) { return contains(code, name); });
}

std::string nodes() {
  const std::vector<File> files = guest_files("leetcode");
  return std::ranges::find(files, "leetcode_nodes.py", &File::name)->content;
}

// A script is short, and the object that holds one opens with it.
bool is_script(const Value& tests) {
  if (!tests.is_string()) return has(tests, "functional") || has(tests, "pytest");
  const std::string_view start = std::string_view(tests.text()).substr(0, 32);
  return contains(start, "functional\":") || contains(start, "pytest\":");
}

bool recognises(const Value& row) {
  const Value& tests = field(row, "tests");
  if (tests.is_map()) return is_script(tests) || has(tests, "inputs");
  return holds_cases(tests) ||
         (has(row, "problem") && tests.is_string() && trim(tests.text()).starts_with('{'));
}

void read(const Value& row, Problem& problem) {
  const Value tests = nested_field(row, "tests");
  if (tests.is_map()) {
    code_r1_format.read(unwrapped(row, "tests", tests), problem);
    return;
  }
  CaseList cases(row);
  cases.add_each(tests);
  give_livecodebench_names(problem);
  const std::vector<std::string> more = imports();
  problem.implicit_imports.insert(problem.implicit_imports.begin(), more.begin(), more.end());
  const bool from_livecodebench = !tests.items().empty() && has(tests.at(0), "testtype");
  cases.give_to(problem, from_livecodebench ? livecodebench_rules : apps_rules);
}

}  // namespace

void give_leetcode_names(Problem& problem) {
  problem.implicit_imports = imports();
  problem.prompt = mentions_nodes(std::get<TestScript>(problem.tests).text) ? nodes() : "";
  problem.source = [](const Problem&, const Candidate& code) {
    return mentions_nodes(code.text) ? with_start(nodes(), code.text) : code.text;
  };
}

const Format deepcoder_format{
    .name = "deepcoder",
    .aliases = {"rllm"},
    .fields = {"problem", "tests", "solutions"},
    .has_scripts = true,
    .recognises = recognises,
    .language =
        [](const Value& row) {
          return is_script(field(row, "tests")) ? only_python(row) : nullptr;
        },
    .reference = first_solution,
    .read = read,
};

}  // namespace proctor
