#include "features/solve/task.h"

#include "core/base/text.h"

namespace proctor::solve {
namespace {

std::string names_of(const std::vector<File>& files) {
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const File& file : files) names.push_back(file.name);
  return shorten(join(names, ", "), 1000);
}

std::string what_to_write(const Assignment& task, const std::string& folder) {
  if (task.spec.project) {
    return cat(
        "In ", folder, ", complete ", names_of(task.spec.project->starter_files),
        ", with only the standard library and no other file. The tests, and what they need, are ",
        names_of(task.spec.given_files()), ". Tests that are switched off there run too. ");
  }
  const std::string_view file = task.language.solution_file;
  return cat(
      "Write ", folder, '/', file,
      ", with only the standard library and no other file. It must define",
      task.language.starter.needs_class ? cat(", in the public class ", stem(file)) : "", ":\n\n",
      join(task.signatures, "\n"), "\n\nThe test cases are in ", folder, '/', cases_file,
      R"(. Where a case expects {"error": ...}, the function must raise an exception. )",
      task.withheld.empty() ? ""
                            : "Further cases are kept from you, so solve the general problem. ");
}

}  // namespace

std::string task_text(const Assignment& assignment, const std::string& folder, bool prints_claim) {
  return cat(
      "Solve the exercise \"", assignment.spec.slug, "\" in ", assignment.language.name, ". ",
      what_to_write(assignment, folder), "Run the tests with:\n\ncd ", folder, " && python3 ",
      runner_file,
      "\n\nWork until they all pass, and run them again after your last change. Do not change ",
      runner_file, " or ", assignment.spec.project ? "the tests" : cases_file,
      prints_claim ? R"(. Last of all, print the numbers of that run as {"passed": N, "total": N}.)"
                   : ". Then answer with the numbers of that last run, passed and total, and with "
                     "your approach in a sentence.",
      "\n\n", trim(assignment.instructions));
}

Value claim_schema() {
  const auto of_type = [](const char* type) { return Value::Map{{"type", type}}; };
  return Value::Map{{"type", "object"},
                    {"properties", Value::Map{{"passed", of_type("integer")},
                                              {"total", of_type("integer")},
                                              {"approach", of_type("string")}}},
                    {"required", Value::strings({"passed", "total", "approach"})}};
}

}  // namespace proctor::solve
