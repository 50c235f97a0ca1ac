#include "features/solve/attempt.h"

#include <cstdlib>

#include "core/base/text.h"
#include "features/solve/file_watch.h"
#include "features/solve/task.h"
#include "features/solve/test_service.h"
#include "services/shell/session.h"

namespace proctor::solve {
namespace {

class TemporaryWorkspace {
 public:
  TemporaryWorkspace() {
    const std::string base = real_path(environment("TMPDIR"));
    path = cat(base.empty() ? "/tmp" : base, "/proctor-solve-XXXXXX");
    if (::mkdtemp(path.data()) == nullptr) throw_errno("make a workspace in " + parent(path));
  }
  TemporaryWorkspace(const TemporaryWorkspace&) = delete;
  TemporaryWorkspace& operator=(const TemporaryWorkspace&) = delete;
  ~TemporaryWorkspace() {
    try {
      shell::remove_workspace(path);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the result matters more.
    }
  }

  std::string path;
};

class SessionShell : public agent::Shell {
 public:
  explicit SessionShell(shell::Session& session) : session_(session) {}

  Result run(const Command& command) override {
    const auto on_output = [&command](shell::Channel channel, std::string_view data) {
      command.on_output(channel == shell::Channel::output ? "stdout" : "stderr", data);
    };
    const shell::Result result =
        session_.run({.text = command.text,
                      .timeout = command.timeout,
                      .on_output = on_output,
                      .cancelled = [&command] { return command.stop.stop_requested(); }});
    return {result.exit_code, result.end == shell::Result::End::timed_out};
  }

  void restart() override { session_.restart_shell(); }

 private:
  shell::Session& session_;
};

std::string in_exercise(std::string_view name) { return cat(exercise_folder, '/', name); }

/// Gives the names of the files that the agent must leave alone.
std::vector<std::string> lay_out(const shell::Workspace& files, const Assignment& assignment) {
  const Spec& spec = assignment.spec;
  const Withheld& withheld = assignment.withheld;
  std::vector<File> given = {{std::string(runner_file), guest_file(runner_file)}};
  if (spec.project) {
    for (File& file : spec.given_files()) given.push_back(std::move(file));
    for (const File& file : spec.project->starter_files)
      files.write(in_exercise(file.name), file.content);
  } else {
    given.push_back({std::string(cases_file), withheld.empty()
                                                  ? spec.cases_text
                                                  : visible_cases_text(spec.exercise, withheld)});
  }
  files.write(in_exercise("instructions.md"), assignment.instructions);
  files.write(in_exercise("signatures.txt"), join(assignment.signatures, "\n") + '\n');
  std::vector<std::string> names;
  for (const File& file : given)
    files.write(in_exercise(names.emplace_back(file.name)), file.content);
  return names;
}

}  // namespace

AgentWork attempt(const Assignment& assignment, const Solver& solver, Examiner& examiner) {
  const Language& language = assignment.language;
  const std::string& slug = assignment.spec.slug;
  const TemporaryWorkspace workspace;
  shell::Spec spec{
      .isolation = examiner.isolation(), .folder = workspace.path, .hidden = assignment.hidden};
  shell::add_toolchains(spec, assignment.python);
  if (solver.own) solver.own->furnish(spec);
  shell::Session session(std::move(spec));
  const shell::Workspace& files = session.files();

  FileWatch watch(cat(workspace.path, '/', exercise_folder), lay_out(files, assignment));
  TestService service(files, examiner, language, assignment.spec);

  AgentWork made{.history = {slug, std::string(language.name), assignment.withheld}};
  agent::Hooks hooks = solver.hooks;
  hooks.on_step = [&](const Value& step) {
    watch.changed();
    made.steps.push_back(step);
    if (solver.hooks.on_step) solver.hooks.on_step(step);
  };
  const std::string folder = cat(session.workspace_path(), '/', exercise_folder);
  agent::Conversation conversation{task_text(assignment, folder, solver.own.has_value()),
                                   claim_schema()};
  SessionShell shell(session);
  made.outcome =
      solver.own
          ? solver.own->run(session, folder, conversation.task, hooks, solver.cancel)
          : agent::run({solver.endpoint, shell, solver.limits, hooks, solver.cancel}, conversation);

  // First of all, so that nothing changes the files while they are read.
  session.stop();
  made.usage = conversation.usage;
  made.history.test_runs = service.finish();
  made.history.changed_tests = watch.changed();
  made.history.claim = Score::from_json(made.outcome.result);
  try {
    made.solution = read_solution(files, assignment.spec, language);
  } catch (const shell::FileError& error) {
    made.solution =
        Solution::read(assignment.spec, language, [](const std::string&) { return ""; });
    made.why_no_solution =
        cat("the agent left no ", made.solution.files.front().name, ": ", error.what());
  }
  return made;
}

}  // namespace proctor::solve
