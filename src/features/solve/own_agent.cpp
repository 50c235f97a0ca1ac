#include "features/solve/own_agent.h"

#include <algorithm>

#include "core/base/calendar.h"
#include "core/base/text.h"
#include "core/language/language.h"
#include "services/agent/answer.h"
#include "services/shell/shell.h"

namespace proctor::solve {
namespace {

constexpr int not_executable = 126, not_found = 127;

// The command's first word that is no assignment, as a path; empty if it names no program here.
std::string program_of(const std::string& command) {
  for (const std::string_view word : split(trim(command), ' ')) {
    if (word.empty() || contains(word, "=")) continue;
    if (!word.starts_with('/')) return contains(word, "/") ? "" : find_on_path(word).value_or("");
    return exists(std::string(word)) ? std::string(word) : "";
  }
  return "";
}

std::string without_secrets(std::string text, const shell::Variables& variables) {
  for (const auto& [name, value] : variables) {
    const std::string plain = lower(name);
    if (contains(plain, "key") || contains(plain, "token") || contains(plain, "secret")) {
      text = model::without_keys(std::move(text), {.key = value});
    }
  }
  return text;
}

Value last_claim(const std::string& output) {
  const Value::Map count{{"type", "integer"}};
  const Value schema = Value::Map{{"type", "object"},
                                  {"properties", Value::Map{{"passed", count}, {"total", count}}},
                                  {"required", Value::List{"passed", "total"}}};
  const agent::Answer answer = agent::read_answer(output, schema);
  return answer.problems.empty() ? answer.value : Value();
}

}  // namespace

void OwnAgent::furnish(shell::Spec& spec) const {
  spec.allowed_hosts = allowed_hosts;
  spec.visible.insert(spec.visible.end(), paths.begin(), paths.end());
  const std::string program = program_of(command);
  if (program.empty()) return;
  spec.visible.push_back(program);
  const std::string installed = parent(real_path(program));
  // A script of a virtual environment needs that environment, and the Python that it was made from.
  if (exists(parent(installed) + "/pyvenv.cfg")) {
    const auto python = language_named("python").find_toolchain({installed + "/python3"});
    const std::vector<std::string> needed = python->shell_tools(spec.limits.memory).visible;
    spec.visible.insert(spec.visible.end(), needed.begin(), needed.end());
  }
  const std::string name = base_name(program);
  if (std::ranges::count(spec.programs, name, &File::name) == 0) {
    spec.programs.push_back({name, cat("#!/bin/sh\nexec ", shell::as_word(program), " \"$@\"\n")});
  }
}

agent::Outcome OwnAgent::run(shell::Session& session, const std::string& folder,
                             const std::string& task, const agent::Hooks& hooks,
                             const std::stop_token& cancel) const {
  session.files().write("task.md", task);
  shell::Command job{
      .text = command, .timeout = timeout, .folder = folder, .environment = variables};
  job.environment.emplace_back("PROCTOR_TASK_FILE", session.workspace_path() + "/task.md");
  job.cancelled = [&] { return cancel.stop_requested(); };
  const auto show = [&](Value::Map event) {
    if (hooks.on_event) hooks.on_event(std::move(event));
  };
  show({{"type", "exec"}, {"command", command}, {"at", calendar::iso_now()}});
  const shell::Result result = session.run(job);
  if (result.end == shell::Result::End::cancelled) return {agent::Ending::canceled};
  const std::string output = without_secrets(result.output + result.errors, variables);
  const int code = result.exit_code.value_or(-1);
  if (code == not_executable || code == not_found) {
    throw InputError(
        cat("--agent-command could not start in the session (--agent-path shows it a "
            "file or folder): ",
            shorten(trim(output), 400)));
  }
  show({{"type", "output"}, {"stream", "stdout"}, {"data", output}});
  hooks.on_step(
      Value::Map{{"type", "tool"},
                 {"n", 1},
                 {"at", calendar::iso_now()},
                 {"name", "bash"},
                 {"input", Value::Map{{"command", command}}},
                 {"output", output},
                 {"isError", false},
                 {"ms", calendar::milliseconds(result.duration)},
                 {"shell", Value::Map{{"exitCode", result.exit_code ? Value(code) : Value()}}}});
  agent::Outcome outcome{.result = last_claim(without_secrets(result.output, variables))};
  if (code != 0) {
    outcome.ending = agent::Ending::command_failed;
    outcome.error = result.exit_code
                        ? cat("the command exited with code ", code)
                        : cat("the command was stopped after ", to_string(result.duration));
  }
  return outcome;
}

}  // namespace proctor::solve
