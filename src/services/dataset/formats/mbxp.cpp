// MBXP, and its multilingual HumanEval: amazon-science/mxeval at e09974f, mxeval/execution.py. The
// program is the prompt, the completion and the test. Here the test is a file of its own, so that
// it can be sealed. The rows in Python are HumanEval's.

#include "core/base/text.h"
#include "services/dataset/braced_source.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"

namespace proctor {
namespace {

bool recognises(const Value& row) {
  const Value& test = field(row, "test");
  const std::string language = lower(trim(prompt_text(field(row, "language"))));
  // HumanEval's translations into other human languages have such a field too.
  return has(row, "entry_point") && test.is_string() && !language.empty() &&
         !language.starts_with("py") && !contains(test.text(), "def check(");
}

Candidate reference(const Value& row) {
  const std::string body = text_field(row, "canonical_solution");
  return {trim(body).empty() ? "" : text_field(row, "prompt") + body};
}

// Some prompts in TypeScript import a package, which a solution that does not use it can lack.
std::string source(const Problem& problem, const Candidate& code) {
  std::string text = braced_source(problem, code);
  for (const std::string_view line : split(problem.prompt, '\n')) {
    const std::size_t from = line.find(" from '"), at = text.find(line);
    if (!line.starts_with("import ") || from == std::string::npos || at == std::string::npos)
      continue;
    const std::string name = last_function(line.substr(0, from));
    if (text.find(name + '.', at + line.size()) == std::string::npos &&
        !contains(text, "new " + name)) {
      text.erase(at, line.size());
    }
  }
  return text;
}

// Go runs only tests that are functions of its `testing`.
std::string tests_of(const Value& row) {
  constexpr std::string_view go_main = "\nfunc main()";
  std::string text = tests_text(row, "test");
  const std::size_t at = text.find(go_main);
  return at == std::string::npos ? text
                                 : text.replace(at, go_main.size(), "\nfunc TestAll(t *testing.T)");
}

void read(const Value& row, Problem& problem) {
  require(row, "MBXP", {"prompt"});
  if (problem.language == nullptr) throw InputError("its 'language' names none");
  problem.statement = problem.prompt = text_field(row, "prompt");
  problem.entry_point = trim(text_field(row, "entry_point"));
  problem.source = source;
  const std::string_view extension = problem.language->extensions.front();
  TestProgram tests{.file = {cat("tests", extension), tests_of(row)},
                    .shares_globals = true,
                    .entry_points = {problem.entry_point}};
  if (const std::string owner = last_class(problem.prompt); !owner.empty()) {
    problem.starter_files = {{cat(owner, extension)}};
    tests = {.file = {cat("Main", extension), imports_of(problem.prompt) + tests.file.content}};
  }
  problem.tests = std::move(tests);
}

}  // namespace

const Format mbxp_format{
    .name = "mbxp",
    .aliases = {"mxeval"},
    .fields = {"task_id", "prompt", "entry_point", "test", "language", "canonical_solution"},
    .recognises = recognises,
    .language = language_of_row,
    .reference = reference,
    .read = read,
};

}  // namespace proctor
