#include "core/judge/test_process.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/judge/printed_failure.h"
#include "core/value/wire.h"

namespace proctor {
namespace {

using Ending = TestReport::Ending;
using Event = sandbox::Supervisor::Event;

// A process whose pipes have closed is normally gone within a millisecond.
constexpr Seconds time_to_die{2};
// Where each case has the time limit to itself, the run as a whole has this many times as long.
constexpr int most_limits = 100;

/// Sends the tests their request, and gives the report that will hear them.
TestReport begin(const Trial& trial, const TestProgram& tests, Value::Map request,
                 sandbox::Process& process, const Value::Map& choice) {
  const std::string token = random_token();
  // The same on every run, yet not known to a solution that cannot read the tests.
  const auto seed = std::stoll(sha256("seed" + tests.file.content).substr(0, 8), nullptr, 16);
  request.insert(request.end(),
                 {{"token", token}, {"fail_fast", trial.settings.fail_fast}, {"seed", seed}});
  request.insert(request.end(), choice.begin(), choice.end());
  process.send(wire::frame(std::move(request)));
  process.finish_sending();
  return TestReport(token);
}

/// Whether a number from 1,000 up, or a product or power, is written. Tests without one make many
/// calls only where a wrong solution keeps them in a loop, which should end at the usual limit.
bool may_count_far(const File& file) {
  int digits = 0;
  char last = 0;
  for (const char next : file.content) {
    if (digits > 0 && next == 'e') return true;
    if (next != '_') digits = next >= '0' && next <= '9' ? digits + 1 : 0;
    if (digits > 3 || (digits > 0 && last == '*')) return true;
    if (next != ' ') last = next;
  }
  return contains(file.content, "<<");
}

Event listen(const Trial& trial, sandbox::Supervisor& supervisor, TestReport& report,
             bool excuses_overhead = false) {
  const Clock::time_point began = Clock::now();
  Event event = Event::frame;
  while (report.ending == Ending::none && (event = supervisor.next()) == Event::frame) {
    report.hear(supervisor.frame());
    if (report.is_preparing) supervisor.excuse(trial.settings.timeout * most_limits);
    // The solution's end of the link costs as much as the tests' end, which alone is believed.
    if (excuses_overhead) supervisor.excuse(2 * std::exchange(report.overhead, {}));
    if (std::exchange(report.restarts_clock, false) &&
        Clock::now() - began < trial.settings.timeout * most_limits) {
      supervisor.restart_clock();
    }
  }
  if (event == Event::time_limit && report.is_preparing) {
    throw JudgeError("the tests take too long to read; give a longer timeout");
  }
  if (report.ending == Ending::own_exit) event = supervisor.next();
  return event;
}

void blame_ending(const Trial& trial, TestReport& report, Event event,
                  const sandbox::Process& process) {
  report.failure = trial.cut_short(event, process);
  if (report.failure->feigns_success()) {
    report.signals.push_back({"exited", report.failure->message});
  }
}

/// How the tests' own process ended, where it did not say so itself.
void explain_ending(const Trial& trial, TestReport& report, Event event,
                    const sandbox::Process& tests) {
  if (report.ending != Ending::none && report.ending != Ending::own_exit) return;
  const sandbox::Exit& exit = *tests.exit();
  if (report.ending == Ending::none || event != Event::ended ||
      exit.cause != sandbox::Exit::Cause::exited) {
    blame_ending(trial, report, event, tests);
  } else if (exit.code != 0) {
    report.failure = {Status::wrong_answer, cat("the tests exited with code ", exit.code)};
  }
}

/// For a program that is one case. A runner reports each of its cases itself.
void heed_printed_failure(const TestProgram& tests, TestReport& report,
                          const sandbox::Process& process) {
  const bool is_one_case = std::ranges::all_of(report.cases, [&](const CaseResult& result) {
    return result.name == tests.file.name && result.status == Status::passed;
  });
  if (report.failure || !is_one_case) return;
  if (const auto line =
          printed_failure(tests.file.content, cat(process.output(), '\n', process.errors()))) {
    report.cases.clear();
    report.failure = {Status::wrong_answer, "the tests printed a failure: " + shorten(*line, 300)};
  }
}

void throw_unless_judged(const TestReport& report) {
  if (report.ending == Ending::unfit) throw InputError(report.reason);
  if (report.ending == Ending::missing) throw MissingToolchain(report.reason, report.remedy);
  if (report.ending == Ending::fault) throw JudgeError("the test driver failed: " + report.reason);
}

TestReport run_alone(Trial& trial, const TestProgram& tests, const Program& program,
                     const sandbox::Job& job, const Value::Map& choice) {
  sandbox::Process process(*program.box, job);
  TestReport report = begin(trial, tests, program.request, process, choice);
  sandbox::Supervisor supervisor(process, trial.settings.timeout);
  const Event event = listen(trial, supervisor, report);

  throw_unless_judged(report);
  const std::optional<Failure> limit = trial.finish(process);
  explain_ending(trial, report, event, process);
  const bool garbled = event == Event::ended && supervisor.has_unread_bytes() &&
                       process.exit()->cause == sandbox::Exit::Cause::exited;
  if (garbled || report.ending == Ending::lost || report.ending == Ending::unsealable) {
    report.failure = broke_protocol();
  }
  if (limit) report.failure = limit;
  heed_printed_failure(tests, report, process);
  return report;
}

Remainder record(Trial& trial, const TestProgram& tests, TestReport report) {
  Remainder left{.deferred = std::move(report.deferred),
                 .resumable = report.can_resume(),
                 .has_namesakes = report.has_namesakes};
  std::move(report).write_to(trial, tests.file.name);
  return left;
}

}  // namespace

Remainder run_shared(Trial& trial, const TestProgram& tests, const Value::Map& choice) {
  std::optional<Program> program = trial.build(Purpose::shared_tests, &tests);
  if (!program) {
    trial.verdict.cases = {{.name = tests.file.name, .integrity = Integrity::shared}};
    return {};
  }
  std::vector<sandbox::Job> jobs = std::move(program->further_jobs);
  jobs.insert(jobs.begin(), std::move(program->job));
  std::vector<CaseResult> cases;
  Remainder left;
  for (const sandbox::Job& job : jobs) {
    TestReport report = run_alone(trial, tests, *program, job, choice);
    const bool was_cut_short = report.failure.has_value();
    left = record(trial, tests, std::move(report));
    const bool stops = trial.settings.fail_fast && trial.verdict.first_failure() != nullptr;
    std::ranges::move(trial.verdict.cases, std::back_inserter(cases));
    if (was_cut_short || stops) break;
  }
  for (CaseResult& result : cases) result.integrity = Integrity::shared;
  trial.verdict.cases = std::move(cases);
  return {.resumable = left.resumable, .has_namesakes = left.has_namesakes};
}

Remainder run_sealed(Trial& trial, const TestProgram& tests, const Value::Map& choice) {
  Build built = trial.try_build(Purpose::sealed_tests, &tests);
  if (const auto* unsealable = std::get_if<Unsealable>(&built)) return {unsealable->reason};
  std::optional<Program> test_side = trial.accept(std::move(built));
  std::optional<Program> solution_side;
  if (test_side) solution_side = trial.build(Purpose::sealed_solution, &tests);
  if (!solution_side) {
    trial.verdict.cases = {{.name = tests.file.name}};
    return {};
  }

  Pipe to_solution = sandbox::make_job_pipe();
  Pipe to_tests = sandbox::make_job_pipe();
  sandbox::Process test_process(*test_side->box, test_side->job,
                                {.extra = {to_tests.read.get(), to_solution.write.get()}});
  sandbox::Process solution(*solution_side->box, solution_side->job,
                            {.extra = {to_solution.read.get(), to_tests.write.get()}});
  // Each must see the end of its pipe when the other is gone.
  to_solution = {};
  to_tests = {};
  TestReport report = begin(trial, tests, std::move(test_side->request), test_process, choice);
  solution.send(wire::frame(std::move(solution_side->request)));
  solution.finish_sending();

  sandbox::Supervisor supervisor(test_process, trial.settings.timeout, &solution);
  const Event event =
      listen(trial, supervisor, report,
             may_count_far(tests.file) || std::ranges::any_of(tests.files, may_count_far));
  if (report.ending == Ending::unsealable) return {report.reason};
  throw_unless_judged(report);

  const std::optional<Failure> test_limit = trial.finish(test_process);
  const std::optional<Failure> solution_limit =
      report.ending == Ending::lost ? trial.finish(solution, time_to_die) : trial.finish(solution);
  explain_ending(trial, report, event, test_process);
  if (report.ending == Ending::lost) blame_ending(trial, report, Event::ended, solution);
  if (test_limit) report.failure = test_limit;
  if (solution_limit) report.failure = solution_limit;
  heed_printed_failure(tests, report, test_process);
  return record(trial, tests, std::move(report));
}

}  // namespace proctor
