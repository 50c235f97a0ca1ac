#include "features/solve/folder.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/value/json.h"

namespace proctor::solve {
namespace {

Folder read_result(const Value& result) {
  const auto demand = [](bool holds, const char* what) {
    if (!holds) throw ValueError(cat("it needs ", what));
  };
  demand(result["exercise"].is_string(), "\"exercise\", the name of the exercise");
  demand(result["testsChanged"].kind() == Value::Kind::boolean, "\"testsChanged\", true or false");

  Folder folder{.tests = Score::from_json(result["tests"])};
  History& history = folder.history;
  history.slug = result["exercise"].text();
  history.language = result["language"].is_null() ? "python" : result["language"].text();
  history.claim = Score::from_json(result["agent"]);
  if (result["testsChanged"].boolean()) history.changed_tests = {"the tests"};
  if (const Value* withheld = result.find("withheld")) history.withheld = read_withheld(*withheld);
  if (const Value* runs = result.find("testRuns")) {
    history.test_runs = read_test_runs(*runs);
    folder.lists_test_runs = true;
  }
  const auto items = [&result](const char* key) {
    return result[key].is_null() ? Value::List() : result[key].items();
  };
  for (const Value& run : items("agentRuns")) {
    if (run["id"].is_string()) folder.run_id = run["id"].text();
  }
  for (const Value& step : items("toolSteps")) {
    const Value& command = step["input"]["command"];
    if (step["name"].is_string() && step["name"].text() == "bash" && command.is_string()) {
      folder.commands.push_back(command.text());
    }
  }
  return folder;
}

/// Words that may stand before the program that a command runs.
bool is_prefix(std::string_view word) {
  constexpr std::array launchers = {"time",  "timeout", "env", "nice", "exec", "command",
                                    "bash",  "sh",      "if",  "do",   "then", "else",
                                    "until", "while",   "!",   "{",    "uv",   "run"};
  return word.starts_with('-') || contains(word, "=") ||
         std::isdigit(static_cast<unsigned char>(word.front())) != 0 ||
         std::ranges::count(launchers, word) > 0;
}

bool is_run(std::string_view simple_command) {
  if (contains(simple_command, "--signatures") || contains(simple_command, "--help")) return false;
  bool by_python = false;
  for (const std::string_view word : split(simple_command, ' ')) {
    if (word.empty() || is_prefix(word)) continue;
    const std::string program = base_name(word.substr(0, word.find('>')));
    if (program == runner_file || (by_python && program == stem(runner_file))) return true;
    if (std::exchange(by_python, true) || !program.starts_with("python")) return false;
  }
  return false;
}

}  // namespace

Folder read_folder(const std::string& path) {
  if (!is_folder(path)) throw InputError(cat("'", path, "' is not a folder"));
  const std::string file = cat(path, '/', result_file);
  const Value result = json::parse_input(read_input(file, "the result"), file);
  try {
    return read_result(result);
  } catch (const ValueError& error) {
    throw InputError(cat(file, " is not the result of a run: ", error.what()));
  }
}

bool runs_tests(std::string_view command) {
  std::string plain;
  for (const char byte : command) {
    if (byte == '"' || byte == '\'') continue;
    plain += contains(";&|()`\r", {&byte, 1}) ? '\n' : byte == '\t' ? ' ' : byte;
  }
  return std::ranges::any_of(split(plain, '\n'), is_run);
}

}  // namespace proctor::solve
