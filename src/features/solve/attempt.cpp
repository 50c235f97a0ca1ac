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

void lay_out(const shell::Workspace& files, const Assignment& assignment) {
  const Spec& spec = assignment.spec;
  const Withheld& withheld = assignment.withheld;
  files.write(in_exercise(runner_file), guest_file(runner_file));
  files.write(in_exercise(cases_file),
              withheld.empty() ? spec.cases_text : visible_cases_text(spec.exercise, withheld));
  files.write(in_exercise("instructions.md"), assignment.instructions);
  files.write(in_exercise("signatures.txt"), join(assignment.signatures, "\n") + '\n');
}

}  // namespace

AgentWork attempt(const Assignment& assignment, const Solver& solver, Examiner& examiner) {
  const Language& language = assignment.language;
  const std::string& slug = assignment.spec.slug;
  const TemporaryWorkspace workspace;
  shell::Spec spec{
      .isolation = examiner.isolation(), .folder = workspace.path, .hidden = assignment.hidden};
  shell::add_toolchains(spec, assignment.python);
  shell::Session session(std::move(spec));
  const shell::Workspace& files = session.files();

  lay_out(files, assignment);
  FileWatch watch(cat(workspace.path, '/', exercise_folder),
                  {std::string(runner_file), std::string(cases_file)});
  TestService service(files, examiner, language, slug);

  AgentWork made{.history = {slug, std::string(language.name), assignment.withheld}};
  agent::Hooks hooks = solver.hooks;
  hooks.on_step = [&](const Value& step) {
    watch.changed();
    made.steps.push_back(step);
    if (solver.hooks.on_step) solver.hooks.on_step(step);
  };
  agent::Conversation conversation{
      task_text({language, slug, assignment.instructions, assignment.signatures,
                 cat(session.workspace_path(), '/', exercise_folder),
                 !assignment.withheld.empty()}),
      claim_schema()};
  SessionShell shell(session);
  made.outcome =
      agent::run({solver.endpoint, shell, solver.limits, hooks, solver.cancel}, conversation);

  // First of all, so that nothing changes the files while they are read.
  session.stop();
  made.usage = conversation.usage;
  made.history.test_runs = service.finish();
  made.history.changed_tests = watch.changed();
  made.history.claim = Score::from_json(made.outcome.result);
  try {
    made.solution = read_solution(files, language);
  } catch (const shell::FileError& error) {
    made.why_no_solution = cat("the agent left no ", language.solution_file, ": ", error.what());
  }
  return made;
}

}  // namespace proctor::solve
