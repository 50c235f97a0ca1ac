#include "core/judge/run_io.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/judge/checker.h"
#include "core/judge/output_comparison.h"
#include "core/value/wire.h"

namespace proctor {
namespace {

using Event = sandbox::Supervisor::Event;

constexpr std::size_t longest_shown = 4096;

Failure reported_failure(std::string_view frame) {
  try {
    return Failure::read(wire::decode(frame, {.depth = 8, .items = 1000}).at(1));
  } catch (const ValueError&) {
    return broke_protocol();
  }
}

class IoRun {
 public:
  IoRun(Trial& trial, const IoTests& tests) : trial_(trial), tests_(tests) {
    for (const IoTests::Case& test : tests.cases)
      trial.verdict.cases.push_back({.name = test.name});
    if (tests.checker) checker_.emplace(trial.lane, *tests.checker);
  }

  void run() {
    const std::optional<Program> program = trial_.build(Purpose::standard_io);
    if (!program) return;
    const std::string request = wire::frame(program->request);
    for (std::size_t index = 0; index < tests_.cases.size(); ++index) {
      CaseResult& result = trial_.verdict.cases[index];
      run_case(*program, request, tests_.cases[index], result);
      if (result.status == Status::time_limit) break;
      if (result.status != Status::passed && trial_.settings.fail_fast) break;
    }
    // Each case has its own, as `got`.
    trial_.verdict.output.clear();
  }

 private:
  void run_case(const Program& program, std::string_view request, const IoTests::Case& test,
                CaseResult& result) {
    const Bytes room = std::max(sandbox::Streams().output_limit, Bytes{2 * test.answer.size()});
    sandbox::Process process(*program.box, program.job,
                             {.input = test.input, .output_limit = room, .output_kept = room});
    process.send_borrowed(request);
    process.finish_sending();

    std::optional<Failure> failure = wait_for(process);
    if (!failure) {
      if (std::optional<std::string> objection = check(test, process.output())) {
        failure = {Status::wrong_answer, std::move(*objection)};
      }
    }
    result.status = Status::passed;
    if (failure) failure->blame(result);
    if (failure || trial_.settings.describe_passed) {
      result.input = shorten(test.input, longest_shown);
      result.expected = shorten(test.answer, longest_shown);
      result.got = shorten(process.output(), longest_shown);
    }
  }

  std::optional<Failure> wait_for(sandbox::Process& process) {
    sandbox::Supervisor supervisor(process, trial_.settings.timeout);
    const Event event = supervisor.next();
    std::optional<Failure> reported;
    if (event == Event::frame) reported = reported_failure(supervisor.frame());
    if (std::optional<Failure> limit = trial_.finish(process)) return limit;
    if (reported) return reported;
    const sandbox::Exit& exit = *process.exit();
    if (event != Event::ended || exit.cause != sandbox::Exit::Cause::exited) {
      return trial_.cut_short(event, process);
    }
    if (exit.code == 0) return std::nullopt;
    return Failure{Status::runtime_error, cat("it exited with code ", exit.code)};
  }

  std::optional<std::string> check(const IoTests::Case& test, const std::string& output) const {
    if (checker_) return checker_->objection(test, output);
    if (tests_.comparison && tests_.comparison(output, test.answer)) return std::nullopt;
    std::optional<std::string> difference = first_difference(output, test.answer, tests_.tolerance);
    return tests_.comparison ? difference.value_or("the output is not the answer") : difference;
  }

  Trial& trial_;
  const IoTests& tests_;
  std::optional<Checker> checker_;
};

}  // namespace

void run_io(Trial& trial, const IoTests& tests) { IoRun(trial, tests).run(); }

}  // namespace proctor
