#include "judge/run_program.h"

#include "base/digest.h"
#include "base/text.h"
#include "judge/test_report.h"
#include "value/wire.h"

namespace proctor {
namespace {

using Ending = TestReport::Ending;
using Event = sandbox::Supervisor::Event;

// A process whose pipes have closed is normally gone within a millisecond.
constexpr Seconds time_to_die{2};

/// Sends the tests their request, and gives the report that will hear them.
TestReport begin(const Trial& trial, const TestProgram& tests, Program& program,
                 sandbox::Process& process) {
  const std::string token = random_token();
  // The same on every run, yet not known to a solution that cannot read the tests.
  const auto seed = std::stoll(sha256("seed" + tests.file.content).substr(0, 8), nullptr, 16);
  program.request.insert(
      program.request.end(),
      {{"token", token}, {"fail_fast", trial.settings.fail_fast}, {"seed", seed}});
  process.send(wire::frame(std::move(program.request)));
  process.finish_sending();
  return TestReport(token);
}

Event listen(sandbox::Supervisor& supervisor, TestReport& report) {
  Event event = Event::frame;
  while (report.ending == Ending::none && (event = supervisor.next()) == Event::frame) {
    report.hear(supervisor.frame());
  }
  if (report.ending == Ending::own_exit) event = supervisor.next();
  return event;
}

/// How the tests' own process ended, where it did not say so itself.
void explain_ending(const Trial& trial, TestReport& report, Event event,
                    const sandbox::Process& tests) {
  if (report.ending != Ending::none && report.ending != Ending::own_exit) return;
  const sandbox::Exit& exit = *tests.exit();
  if (report.ending == Ending::none || event != Event::ended ||
      exit.cause != sandbox::Exit::Cause::exited) {
    report.failure = trial.cut_short(event, tests);
  } else if (exit.code != 0) {
    report.failure = {Status::wrong_answer, cat("the tests exited with code ", exit.code)};
  }
}

}  // namespace

void run_shared(Trial& trial, const TestProgram& tests) {
  std::optional<Program> program = trial.build(Purpose::shared_tests, &tests);
  if (!program) {
    trial.verdict.cases = {{.name = tests.file.name}};
    return;
  }
  sandbox::Process process(*program->box, program->job);
  TestReport report = begin(trial, tests, *program, process);
  sandbox::Supervisor supervisor(process, trial.settings.timeout);
  const Event event = listen(supervisor, report);

  const std::optional<Failure> limit = trial.finish(process);
  explain_ending(trial, report, event, process);
  const bool garbled = event == Event::ended && supervisor.has_unread_bytes() &&
                       process.exit()->cause == sandbox::Exit::Cause::exited;
  if (garbled || report.ending == Ending::lost || report.ending == Ending::unsealable) {
    report.failure = broke_protocol();
  }
  if (limit) report.failure = limit;
  std::move(report).write_to(trial, tests.file.name);
}

std::optional<std::string> run_sealed(Trial& trial, const TestProgram& tests) {
  std::optional<Program> test_side = trial.build(Purpose::sealed_tests, &tests);
  std::optional<Program> solution_side = trial.build(Purpose::sealed_solution);
  if (!test_side || !solution_side) return std::nullopt;

  Pipe to_solution = make_pipe();
  Pipe to_tests = make_pipe();
  sandbox::Process test_process(*test_side->box, test_side->job,
                                {.extra = {to_tests.read.get(), to_solution.write.get()}});
  sandbox::Process solution(*solution_side->box, solution_side->job,
                            {.extra = {to_solution.read.get(), to_tests.write.get()}});
  // Each must see the end of its pipe when the other is gone.
  to_solution = {};
  to_tests = {};
  TestReport report = begin(trial, tests, *test_side, test_process);
  solution.send(wire::frame(std::move(solution_side->request)));
  solution.finish_sending();

  sandbox::Supervisor supervisor(test_process, trial.settings.timeout, &solution);
  const Event event = listen(supervisor, report);
  if (report.ending == Ending::unsealable) return report.reason;

  const std::optional<Failure> test_limit = trial.finish(test_process);
  const std::optional<Failure> solution_limit =
      report.ending == Ending::lost ? trial.finish(solution, time_to_die) : trial.finish(solution);
  explain_ending(trial, report, event, test_process);
  if (report.ending == Ending::lost) report.failure = trial.cut_short(Event::ended, solution);
  if (test_limit) report.failure = test_limit;
  if (solution_limit) report.failure = solution_limit;
  std::move(report).write_to(trial, tests.file.name);
  return std::nullopt;
}

}  // namespace proctor
