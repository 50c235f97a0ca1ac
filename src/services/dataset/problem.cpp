#include "services/dataset/problem.h"

#include <cmath>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "services/dataset/contest.h"
#include "services/dataset/evalplus_inputs.h"
#include "services/dataset/fields.h"

namespace proctor {
namespace {

bool has(const Value& row, std::string_view name) { return !field(row, name).is_null(); }

void require(const Value& row, std::string_view format, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (!has(row, name)) throw InputError(cat("a problem of ", format, " needs '", name, "'"));
  }
}

// EvalPlus's copy of MBPP has a script beside the original's few assertions.
TestScript mbpp_script(const Value& row) {
  std::vector<std::string> lines = list_field(row, "test_imports").texts();
  lines.push_back(text_field(row, "test_setup_code"));
  if (std::string script = text_field(row, "test"); !trim(script).empty()) {
    lines.push_back(std::move(script));
  } else {
    const std::vector<std::string> assertions = list_field(row, "test_list").texts();
    if (assertions.empty()) throw InputError("it has no tests");
    for (const std::string& assertion : assertions) lines.emplace_back(trim(assertion));
  }
  return {join(lines, "\n") + '\n'};
}

ReferenceInputs evalplus_inputs(const Value& row, const std::string& id) {
  ReferenceInputs inputs{.tolerance = has(row, "atol") ? field(row, "atol").real() : 0};
  for (const char* name : {"base_input", "plus_input"}) {
    Value::List calls = list_field(row, name).items();
    for (Value& arguments : calls) arguments = restore_evalplus_types(id, arguments.items());
    if (!calls.empty()) inputs.groups.push_back({name, std::move(calls)});
  }
  if (inputs.groups.empty()) throw InputError("it has no tests");
  return inputs;
}

void read_tests(const Value& row, Problem& problem) {
  switch (problem.format) {
    case Format::humaneval:
    case Format::evalplus:
      problem.statement = problem.prompt = text_field(row, "prompt");
      problem.entry_point = trim(text_field(row, "entry_point"));
      if (problem.format == Format::evalplus) {
        problem.tests = evalplus_inputs(row, problem.id);
      } else if (trim(text_field(row, "test")).empty()) {
        throw InputError("it has no tests");
      } else {
        problem.tests = TestScript{text_field(row, "test")};
      }
      return;
    case Format::mbpp:
      problem.statement = text_field(row, has(row, "text") ? "text" : "prompt");
      problem.tests = mbpp_script(row);
      return;
    case Format::apps:
      return read_apps_tests(row, problem);
    case Format::livecodebench:
      return read_livecodebench_tests(row, problem);
    case Format::exercism:
      return;
  }
}

}  // namespace

bool needs_python(Format format) {
  return format == Format::humaneval || format == Format::mbpp || format == Format::evalplus;
}

std::optional<std::string> id_text(const Value& id) {
  if (id.is_string()) return std::string(trim(id.text()));
  if (id.kind() == Value::Kind::integer) return cat(id.integer());
  // A data frame writes the integers of a column that has a gap as floats.
  if (id.is_number() && std::fabs(id.real()) < 1e15 && id.real() == std::trunc(id.real())) {
    return cat(static_cast<std::int64_t>(id.real()));
  }
  return std::nullopt;
}

const Value& id_field(const Value& row) {
  for (const char* name : {"task_id", "question_id", "problem_id"}) {
    if (has(row, name)) return field(row, name);
  }
  return field(row, "id");
}

Format format_of(const Value& row) {
  if (has(row, "base_input") || has(row, "plus_input")) {
    require(row, "EvalPlus", {"prompt", "entry_point", "canonical_solution"});
    return Format::evalplus;
  }
  if (has(row, "test_list")) return Format::mbpp;
  if (has(row, "public_test_cases") || has(row, "private_test_cases")) return Format::livecodebench;
  if (has(row, "input_output")) return Format::apps;
  if (has(row, "entry_point") || has(row, "test") || has(row, "canonical_solution")) {
    require(row, "HumanEval", {"prompt", "entry_point", "test"});
    return Format::humaneval;
  }
  throw InputError(
      "its format is not known: a problem has 'test' (HumanEval), 'test_list' (MBPP), "
      "'base_input' (EvalPlus), 'input_output' (APPS, TACO) or 'public_test_cases' "
      "(LiveCodeBench)");
}

std::string reference_of(const Value& row) {
  if (const std::string body = text_field(row, "canonical_solution"); !trim(body).empty()) {
    return format_of(row) == Format::mbpp ? body : text_field(row, "prompt") + body;
  }
  if (has(row, "code")) return text_field(row, "code");
  const Value solutions = list_field(row, "solutions");
  return solutions.items().empty() || !solutions.at(0).is_string() ? "" : solutions.at(0).text();
}

Problem read_problem(const Value& row) {
  Problem problem{.id = id_text(id_field(row)).value_or(""), .format = format_of(row)};
  try {
    problem.reference = reference_of(row);
    read_tests(row, problem);
  } catch (const ValueError& error) {
    throw InputError(cat("its tests are malformed: ", error.what()));
  }
  return problem;
}

Problem read_exercise_problem(const std::string& folder) {
  Problem problem{.id = base_name(real_path(folder)),
                  .format = Format::exercism,
                  .tests = ExerciseFile{folder + "/canonical-data.json"}};
  for (const char* name : {"introduction.md", "instructions.md", "description.md"}) {
    if (const auto text = try_read_file(cat(folder, '/', name))) {
      problem.statement += cat(problem.statement.empty() ? "" : "\n", without_bom(*text));
    }
  }
  return problem;
}

}  // namespace proctor
