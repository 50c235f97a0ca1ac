// MultiPL-E: nuprl/MultiPL-E at 308d117, evaluation/src/main.py. The program is the prompt, the
// completion and the tests. Here the tests are a file of their own, so that they can be sealed.

#include "core/base/text.h"
#include "services/dataset/braced_source.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"
#include "services/dataset/source.h"

namespace proctor {
namespace {

void read_python(const Value& row, Problem& problem) {
  problem.tests = TestScript{tests_text(row, "tests")};
  problem.source = continued_prompt;
  const std::size_t start = problem.prompt.rfind("\ndef ") + 1;
  problem.entry_point =
      last_function(problem.prompt.substr(start, problem.prompt.find('(', start) - start));
}

void read(const Value& row, Problem& problem) {
  if (problem.language == nullptr) throw InputError("its 'language' is empty");
  problem.statement = problem.prompt = text_field(row, "prompt");
  if (problem.language == only_python(row)) return read_python(row, problem);
  problem.entry_point = last_function(problem.prompt);

  std::string tests(trim(tests_text(row, "tests")));
  problem.source = tests.starts_with('}') ? closed_source : braced_source;
  if (tests.starts_with('}')) tests.erase(0, 1);
  const std::string_view extension = problem.language->extensions.front();
  const std::string owner = last_class(problem.prompt);
  if (owner.empty()) {
    problem.tests = TestProgram{.file = {cat("tests", extension), tests + '\n'},
                                .shares_globals = true,
                                .entry_points = {problem.entry_point}};
    return;
  }
  // The tests are members of the solution's class, and call its function by its bare name.
  problem.starter_files = {{cat(owner, extension)}};
  problem.tests = TestProgram{
      .file = {cat(owner, "Tests", extension), cat(imports_of(problem.prompt), "class ", owner,
                                                   "Tests extends ", owner, " {", tests)}};
}

}  // namespace

const Format multipl_e_format{
    .name = "multipl-e",
    .fields = {"name", "language", "prompt", "tests", "stop_tokens"},
    .id_field = "name",
    .recognises =
        [](const Value& row) {
          return has(row, "language") && field(row, "prompt").is_string() &&
                 field(row, "tests").is_string() &&
                 (has(row, "stop_tokens") ||
                  (has(row, "name") && !holds_cases(field(row, "tests"))));
        },
    .language = language_of_row,
    .read = read,
};

}  // namespace proctor
