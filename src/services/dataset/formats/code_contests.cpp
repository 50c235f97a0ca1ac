// CodeContests: google-deepmind/code_contests at fa7a4f8, contest_problem.proto and
// execution/tester_sandboxer.cc. That harness compares whole numbers as doubles; here they are
// exact.

#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "services/dataset/answer_rules.h"
#include "services/dataset/case_lists.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"

namespace proctor {
namespace {

bool same_word(std::string_view word, std::string_view wanted) {
  if (word == wanted || lower(word) == lower(wanted) || same_decimal(word, wanted)) return true;
  const auto got = decimal_value(word), target = decimal_value(wanted);
  return got && target && !(is_whole(word) && is_whole(wanted)) && std::fabs(*got - *target) < 1e-5;
}

// Hugging Face stores a list of objects as an object of lists.
Value::List objects(const Value& row, std::string_view name) {
  const Value given = nested_field(row, name);
  if (!given.is_map()) return list_field(row, name).items();
  std::vector<Value::Map> rows;
  for (const auto& [key, column] : given.entries()) {
    if (!rows.empty() && rows.size() != column.items().size()) {
      throw InputError(cat("the lists of '", name, "' differ in length"));
    }
    rows.resize(column.items().size());
    for (std::size_t at = 0; at < rows.size(); ++at) rows[at].emplace_back(key, column.at(at));
  }
  return {rows.begin(), rows.end()};
}

// The languages are numbered as in the .proto, where 1 is Python 2.
Candidate reference(const Value& row) {
  struct Choice {
    std::string_view number, label, language;
  };
  const Value::List solutions = objects(row, "solutions");
  for (const Choice& choice :
       {Choice{"3", "python3", "python"}, {"2", "cpp", "cpp"}, {"4", "java", "java"}}) {
    for (const Value& solution : solutions) {
      const std::string given = lower(id_text(field(solution, "language")).value_or(""));
      if (given != choice.number && given != choice.label) continue;
      return {.text = text_field(solution, "solution"), .language = std::string(choice.language)};
    }
  }
  return {};
}

void read(const Value& row, Problem& problem) {
  CaseList cases(row);
  cases.add_each(objects(row, "public_tests"));
  problem.public_cases = cases.size();
  for (const char* name : {"private_tests", "generated_tests"}) cases.add_each(objects(row, name));
  cases.give_to(problem, {[](std::string_view output, std::string_view answer) {
                            return same_tokens(output, answer, same_word);
                          },
                          compare_by});
}

}  // namespace

const Format code_contests_format{
    .name = "codecontests",
    .fields = {"name", "description", "public_tests", "private_tests", "generated_tests"},
    .unread_tests = {"test_cases"},
    .recognises =
        [](const Value& row) { return has(row, "public_tests") || has(row, "private_tests"); },
    .reference = reference,
    .read = read,
};

}  // namespace proctor
