#include "core/judge/run_io.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/judge/checker.h"
#include "core/judge/interactor.h"
#include "core/judge/output_comparison.h"
#include "core/judge/warm_cases.h"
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
    if (tests.cases.empty()) return;
    if (tests.interactor && tests.checker_style == CheckerStyle::score) {
      throw InputError("an interactor has the style testlib or kattis, not score");
    }
    if (tests.checker) checker_.emplace(trial.lane, tests);
    if (tests.interactor) interactor_.emplace(trial.lane, tests);
  }

  void run() {
    const std::optional<Program> program = trial_.build(Purpose::standard_io);
    if (!program) return;
    const std::string request = wire::frame(program->request);
    if (!interactor_) warm_.emplace(trial_, *program, tests_.cases.size());
    for (std::size_t index = 0; index < tests_.cases.size(); ++index) {
      CaseResult& result = trial_.verdict.cases[index];
      run_case(*program, request, tests_.cases[index], result);
      if (result.status == Status::time_limit) break;
      if (result.status != Status::passed && trial_.settings.fail_fast) break;
    }
    if (warm_) warm_->finish();
    if (checker_) checker_->conclude();
    // Each case has its own, as `got`.
    trial_.verdict.output.clear();
  }

 private:
  struct Outcome {
    std::optional<Failure> failure;
    std::optional<std::string> output;  ///< None where an interactor alone decided.
  };

  void run_case(const Program& program, std::string_view request, const IoTests::Case& test,
                CaseResult& result) {
    auto [failure, output] =
        interactor_ ? converse(program, test) : run_alone(program, request, test);
    if (!failure && output) {
      if (std::optional<std::string> objection = check(test, *output)) {
        failure = {Status::wrong_answer, std::move(*objection)};
      }
    }
    result.status = Status::passed;
    if (failure) failure->blame(result);
    if (!failure && !trial_.settings.describe_passed) return;
    result.input = shorten(test.input, longest_shown);
    if (!output) return;
    result.expected = shorten(test.answer, longest_shown);
    result.got = shorten(*output, longest_shown);
  }

  Outcome run_alone(const Program& program, std::string_view request, const IoTests::Case& test) {
    if (auto output = warm_->output(test.input)) return {std::nullopt, std::move(output)};
    const Bytes room = std::max(sandbox::Streams().output_limit, Bytes{2 * test.answer.size()});
    sandbox::Process process(*program.box, program.job,
                             {.input = test.input, .output_limit = room, .output_kept = room});
    process.send_borrowed(request);
    process.finish_sending();
    sandbox::Supervisor supervisor(process, trial_.settings.timeout);
    std::optional<Failure> failure =
        failure_of_program(trial_, process, supervisor, supervisor.next());
    return {std::move(failure), process.output()};
  }

  // A testlib interactor may leave the decision to a checker, by writing down what it heard.
  Outcome converse(const Program& program, const IoTests::Case& test) {
    auto [failure, transcript] = interactor_->converse(trial_, program, test);
    const bool comparable = !trim(transcript).empty() && !trim(test.answer).empty();
    const bool is_checked =
        tests_.checker_style != CheckerStyle::kattis && (checker_ || comparable);
    if (failure || !is_checked) return {std::move(failure)};
    return {std::nullopt, std::move(transcript)};
  }

  std::optional<std::string> check(const IoTests::Case& test, const std::string& output) {
    if (checker_) return checker_->objection(test, output);
    if (tests_.checker_style == CheckerStyle::kattis) {
      return first_different_word(output, test.answer, tests_.tolerance);
    }
    if (tests_.comparison && tests_.comparison(output, test.answer)) return std::nullopt;
    std::optional<std::string> difference = first_difference(output, test.answer, tests_.tolerance);
    return tests_.comparison ? difference.value_or("the output is not the answer") : difference;
  }

  Trial& trial_;
  const IoTests& tests_;
  std::optional<Checker> checker_;
  std::optional<Interactor> interactor_;
  std::optional<WarmCases> warm_;
};

}  // namespace

std::optional<Failure> failure_of_program(Trial& trial, sandbox::Process& process,
                                          const sandbox::Supervisor& supervisor, Event event) {
  std::optional<Failure> reported;
  if (event == Event::frame) reported = reported_failure(supervisor.frame());
  if (std::optional<Failure> limit = trial.finish(process)) return limit;
  if (reported) return reported;
  const sandbox::Exit& exit = *process.exit();
  if (event != Event::ended || exit.cause != sandbox::Exit::Cause::exited) {
    return trial.cut_short(event, process);
  }
  if (exit.code == 0) return std::nullopt;
  return trial.described_crash(process).value_or(
      Failure{Status::runtime_error, cat("it exited with code ", exit.code)});
}

void run_io(Trial& trial, const IoTests& tests) { IoRun(trial, tests).run(); }

}  // namespace proctor
