#include "core/judge/run_program.h"

#include <algorithm>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/judge/lane.h"
#include "core/judge/run_calls.h"
#include "core/judge/test_report.h"
#include "core/value/wire.h"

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

void throw_fault_of_the_tests(const TestReport& report) {
  if (report.ending == Ending::unfit) throw InputError(report.reason);
  if (report.ending == Ending::missing) throw MissingToolchain(report.reason, report.remedy);
}

/// `only` is null for all cases, or the names of those to run.
void run_shared(Trial& trial, const TestProgram& tests, Value only) {
  std::optional<Program> program = trial.build(Purpose::shared_tests, &tests);
  if (!program) {
    trial.verdict.cases = {{.name = tests.file.name}};
    return;
  }
  program->request.emplace_back("only", std::move(only));
  sandbox::Process process(*program->box, program->job);
  TestReport report = begin(trial, tests, *program, process);
  sandbox::Supervisor supervisor(process, trial.settings.timeout);
  const Event event = listen(supervisor, report);

  throw_fault_of_the_tests(report);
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

/// What a sealed run leaves to a shared one: everything, or some cases.
struct Unsealed {
  std::optional<std::string> obstacle;
  std::vector<TestReport::Deferral> cases;
};

Unsealed run_sealed(Trial& trial, const TestProgram& tests) {
  Build built =
      trial.lane.runtime(trial.language)
          .build({Purpose::sealed_tests, trial.submission, &tests, trial.settings.memory});
  if (const auto* unsealable = std::get_if<Unsealable>(&built)) return {unsealable->reason};
  std::optional<Program> test_side = trial.accept(std::move(built));
  std::optional<Program> solution_side;
  if (test_side) solution_side = trial.build(Purpose::sealed_solution, &tests);
  if (!solution_side) {
    trial.verdict.cases = {{.name = tests.file.name}};
    return {};
  }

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
  if (report.ending == Ending::unsealable) return {report.reason};
  throw_fault_of_the_tests(report);

  const std::optional<Failure> test_limit = trial.finish(test_process);
  const std::optional<Failure> solution_limit =
      report.ending == Ending::lost ? trial.finish(solution, time_to_die) : trial.finish(solution);
  explain_ending(trial, report, event, test_process);
  if (report.ending == Ending::lost) report.failure = trial.cut_short(Event::ended, solution);
  if (test_limit) report.failure = test_limit;
  if (solution_limit) report.failure = solution_limit;
  Unsealed left{.cases = std::move(report.deferred)};
  std::move(report).write_to(trial, tests.file.name);
  return left;
}

/// Runs the deferred cases in a fresh shared process. Nothing that it reports touches a sealed
/// case.
void run_deferred(Trial& trial, const TestProgram& tests,
                  const std::vector<TestReport::Deferral>& deferred) {
  Value::List names;
  for (const auto& [name, reason] : deferred) names.emplace_back(name);
  std::vector<CaseResult> cases = std::exchange(trial.verdict.cases, {});
  run_shared(trial, tests, std::move(names));
  for (CaseResult& result : trial.verdict.cases) {
    result.integrity = Integrity::shared;
    const auto place = std::ranges::find_if(cases, [&](const CaseResult& planned) {
      return planned.integrity == Integrity::shared && planned.status == Status::not_run &&
             planned.name == result.name;
    });
    if (place != cases.end()) {
      *place = std::move(result);
    } else if (result.status != Status::passed && result.status != Status::not_run) {
      cases.push_back(std::move(result));
    }
  }
  trial.verdict.cases = std::move(cases);
}

void note_unsealed(Trial& trial, const std::string& obstacle) {
  const std::optional<Integrity> wanted = trial.settings.integrity;
  if (wanted == Integrity::sealed) throw InputError("these tests cannot be sealed: " + obstacle);
  const std::string note = "not sealed: " + obstacle;
  std::vector<std::string>& notes = trial.verdict.notes;
  if (!wanted && std::ranges::count(notes, note) == 0) notes.push_back(note);
}

}  // namespace

void run_program(Trial& trial, const ProgramTests& tests) {
  Unsealed left{
      .obstacle = cat("a ", trial.language.name,
                      " test program runs in the solution's process; --cases and --io are sealed")};
  if (trial.language.seals_test_programs && trial.settings.integrity != Integrity::shared) {
    if (tests.literal && run_literal_calls(trial, *tests.literal)) return;
    trial.verdict = {};
    trial.failed = false;
    left = run_sealed(trial, tests.program);
  }
  if (left.obstacle) {
    note_unsealed(trial, *left.obstacle);
    run_shared(trial, tests.program, {});
    for (CaseResult& result : trial.verdict.cases) result.integrity = Integrity::shared;
    return;
  }
  for (const auto& [name, reason] : left.cases) note_unsealed(trial, reason);
  const bool stopped = trial.failed || (trial.settings.fail_fast && trial.verdict.first_failure());
  if (!left.cases.empty() && !stopped) run_deferred(trial, tests.program, left.cases);
}

}  // namespace proctor
