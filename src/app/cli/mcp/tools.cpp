#include "app/cli/mcp/tools.h"

#include <atomic>

#include "core/base/text.h"
#include "core/value/json.h"
#include "features/challenge/draft.h"
#include "features/challenge/progress.h"
#include "features/challenge/scoring.h"

namespace proctor::cli::mcp {
namespace {

using namespace challenge;

Value property(const Value& type, const std::string& description) {
  return Value::Map{{"type", type}, {"description", description}};
}

Value object_of(Value::Map properties, Value::List required = {}, bool is_open = false) {
  return Value::Map{{"type", "object"},
                    {"properties", std::move(properties)},
                    {"required", std::move(required)},
                    {"additionalProperties", is_open}};
}

Value judge_request(Workbench& bench, const FieldReader& arguments) {
  const std::atomic<bool> never = false;
  const request::Answer answer = bench.orders.fulfil(bench.orders.read(arguments.object()), never);
  if (!status_named(answer.status))
    throw JudgeError(cat(answer.status, ": ", answer.document["message"].text()));
  return answer.document;
}

// Tests come as content, never as a path: a path could name the withheld tests of another
// challenge.
Suite suite_in(const FieldReader& arguments, std::string_view key, const Language& language) {
  const Value& given = arguments[key];
  if (given.is_null()) arguments.reject(key, "is required, unless 'builtin' is given");
  if (given.is_string()) {
    const bool is_public = key == "public";
    const char* name = language.starter.needs_class ? (is_public ? "PublicTests" : "WithheldTests")
                                                    : (is_public ? "test_public" : "test_withheld");
    return Suite::parse({cat(name, language.extensions.front()), given.text()}, key);
  }
  return Suite::parse({cat(key, ".json"), json::write(given, json::Dialect::python)}, key);
}

Value create(Workbench& bench, const FieldReader& arguments) {
  const Language& language = language_named(arguments.text("language").value_or("python"));
  const std::string folder = arguments.required_text("folder");
  const std::optional<std::string> builtin = arguments.text("builtin");
  Draft draft = builtin ? shipped_draft(*builtin, language)
                        : make_draft(arguments.required_text("statement"),
                                     suite_in(arguments, "public", language),
                                     suite_in(arguments, "withheld", language), language);
  check_place(folder, bench.records);
  if (const std::optional<std::string> reference = arguments.text("reference")) {
    verify(draft, {draft.challenge.solution_file, *reference}, bench.judge, bench.settings);
  }
  const Entry entry = set_challenge(std::move(draft), folder, bench.records);
  Value::Map fields = entry.challenge.heading();
  fields.emplace_back("folder", entry.folder);
  return fields;
}

Entry entry_in(Workbench& bench, const FieldReader& arguments) {
  return bench.records.in_folder(arguments.required_text("folder"));
}

std::string code_in(const Entry& entry, const FieldReader& arguments) {
  const std::optional<std::string> given = arguments.text("code", largest_solution.count);
  return given ? *given : read_solution(entry.folder, entry.challenge);
}

Value show(Workbench& bench, const FieldReader& arguments) {
  return entry_in(bench, arguments).challenge.to_json();
}

Value test(Workbench& bench, const FieldReader& arguments) {
  const Entry entry = entry_in(bench, arguments);
  return to_json(entry.challenge.test(bench.judge, code_in(entry, arguments), bench.settings),
                 Reveal::full);
}

Value submit_code(Workbench& bench, const FieldReader& arguments) {
  const Entry entry = entry_in(bench, arguments);
  return submit(entry.challenge, code_in(entry, arguments),
                arguments.whole("confidence", 0, 100).value(), bench.records, bench.judge,
                bench.settings)
      .to_json();
}

}  // namespace

std::vector<Tool> make_tools(Workbench& bench) {
  const auto with = [&bench](Value (*work)(Workbench&, const FieldReader&)) {
    return [&bench, work](const FieldReader& arguments) { return work(bench, arguments); };
  };
  using Property = std::pair<Value, Value>;
  const Property language{"language", property("string", language_choices())},
      folder{"folder", property("string", "The learner's folder of the challenge")},
      code{"code", property("string", "In place of the solution in the folder")};
  const auto tests = [](const char* purpose) {
    return property(
        Value::List{"object", "string"},
        cat(purpose,
            R"(: {"cases": [{"property", "input", "expected"}]}, {"inputs", "outputs"}, or a test program)"));
  };
  return {
      {"judge",
       "Runs a solution against tests in a sandbox, and gives a verdict that the code cannot "
       "forge. Give solution or files, and one of tests, test_files, cases, io and problem.",
       object_of({language,
                  {"solution", property("string", "A whole source file")},
                  {"files", property("object", "A project: paths and their text")},
                  {"tests", property("string", "A test program, which imports `solution`")},
                  {"test_files", property("object", "Test files: paths and their text")},
                  {"cases", property(Value::List{"array", "object", "string"},
                                     "Calls: [{property, input, expected}]")},
                  {"io", property(Value::List{"object", "string"},
                                  "Standard input and output: {inputs, outputs}")}},
                 {}, true),
       with(judge_request)},
      {"doctor", "Shows which sandbox and languages work on this machine.", object_of({}),
       [&bench](const FieldReader&) { return bench.doctor(); }},
      {"challenge_list",
       "Lists the learner's challenges and attempts, and the built-in challenges.", object_of({}),
       [&bench](const FieldReader&) { return listing(bench.records); }},
      {"challenge_new",
       "Sets a challenge in a new folder: a built-in one, or your own with tests that are withheld "
       "from the learner.",
       object_of({folder,
                  language,
                  {"builtin", property("string", "A name from challenge_list")},
                  {"statement", property("string", "The task, in Markdown")},
                  {"public", tests("Tests to practise on")},
                  {"withheld", tests("Tests to score with")},
                  {"reference", property("string", "A right solution, to check the tests with")}},
                 {"folder"}),
       with(create)},
      {"challenge_show", "Gives a challenge's statement and public examples.",
       object_of({folder}, {"folder"}), with(show)},
      {"challenge_test", "Runs the public tests on the learner's solution.",
       object_of({folder, code}, {"folder"}), with(test)},
      {"challenge_submit",
       "Records the learner's solution and confidence, runs the withheld tests, and gives only the "
       "status. The learner can see more with `proctor challenge reveal`.",
       object_of(
           {folder, code, {"confidence", property("integer", "The learner's own, from 0 to 100")}},
           {"folder", "confidence"}),
       with(submit_code)},
      {"challenge_stats", "Compares the learner's confidence with their results.", object_of({}),
       [&bench](const FieldReader&) { return statistics(bench.records); }}};
}

}  // namespace proctor::cli::mcp
