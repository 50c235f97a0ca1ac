// open-r1's Codeforces set: huggingface/open-r1 at 1416fa0,
// src/open_r1/utils/competitive_programming/cf_scoring.py, and the runner that it calls:
// guipenedo/piston at 7a38da2, packages/codeforces/1.0.0/run.

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "services/dataset/answer_rules.h"
#include "services/dataset/case_lists.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"

namespace proctor {
namespace {

bool same_words(std::string_view output, std::string_view answer) {
  return same_tokens(output, answer, [](std::string_view word, std::string_view wanted) {
    if (word == wanted) return true;
    const std::string lowered = lower(wanted);
    return (lowered == "yes" || lowered == "no") && lower(word) == lowered;
  });
}

bool is_example(const IoTests::Case& test, const Value& examples) {
  return std::ranges::any_of(examples.items(), [&](const Value& example) {
    return same_tokens(text_field(example, "input"), test.input,
                       [](std::string_view word, std::string_view other) { return word == other; });
  });
}

void read(const Value& row, Problem& problem) {
  if (!trim(text_field(row, "interaction_format")).empty()) {
    throw InputError("it is interactive, and the row has no interactor");
  }
  const Value official = list_field(row, "official_tests"), examples = list_field(row, "examples");
  CaseList cases(row);
  cases.add_each(official.items().empty() ? examples : official);
  cases.give_to(problem, {same_words, compare_by});
  problem.usual_language = language_of_row(row);
  for (const char* part : {"input_format", "output_format", "note"}) {
    if (has(row, part)) problem.statement += "\n\n" + text_field(row, part);
  }

  auto* tests = std::get_if<IoTests>(&problem.tests);
  if (tests == nullptr) return;
  const auto shown = std::ranges::stable_partition(
      tests->cases, [&](const IoTests::Case& test) { return is_example(test, examples); });
  problem.public_cases = shown.begin() - tests->cases.begin();
  const Value& generated = field(row, "generated_tests");
  if (official.items().empty()) {
    problem.notes.emplace_back("it has no official tests, so only its examples were run");
  } else if (const Value& complete = field(row, "official_tests_complete");
             !complete.is_null() && !truthy(complete)) {
    problem.notes.emplace_back("the row has only some of its official tests");
  } else if (generated.is_number() && generated.real() > 0) {
    problem.notes.emplace_back("its generated tests are not in the row, and were not run");
  }
}

}  // namespace

const Format codeforces_format{
    .name = "codeforces",
    .aliases = {"open-r1-codeforces"},
    .fields = {"id", "description", "official_tests", "examples", "generated_checker"},
    .recognises =
        [](const Value& row) {
          return has(row, "official_tests") || (has(row, "examples") && has(row, "contest_id"));
        },
    .read = read,
};

}  // namespace proctor
