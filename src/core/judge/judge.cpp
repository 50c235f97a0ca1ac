#include "core/judge/judge.h"

#include "core/base/text.h"
#include "core/judge/lanes.h"
#include "core/judge/project_files.h"
#include "core/judge/run_calls.h"
#include "core/judge/run_io.h"
#include "core/judge/run_program.h"
#include "core/value/wire.h"

namespace proctor {
namespace {

constexpr Seconds tool_time{120};

TestKind kind_of(const Tests& tests) {
  if (std::holds_alternative<CallTests>(tests.content)) return TestKind::calls;
  return std::holds_alternative<IoTests>(tests.content) ? TestKind::io : TestKind::program;
}

Verdict run(Trial trial, const Tests& tests) {
  if (const auto* calls = std::get_if<CallTests>(&tests.content)) {
    run_calls(trial, *calls);
  } else if (const auto* io = std::get_if<IoTests>(&tests.content)) {
    run_io(trial, *io);
  } else {
    run_program(trial, std::get<ProgramTests>(tests.content));
  }
  if (trial.held_others && trial.verdict.has(Status::memory_limit)) {
    RunSettings settings = trial.settings;
    settings.cold = true;
    return run({trial.lane, trial.language, trial.submission, settings}, tests);
  }
  const sandbox::Isolation isolation = trial.lane.isolation();
  Verdict verdict = std::move(trial).conclude();
  verdict.isolation = isolation;
  bool sealed = verdict.sealed_cases() == verdict.cases.size();
  if (isolation == sandbox::Isolation::none) {
    if (sealed)
      verdict.notes.emplace_back("not sealed: without isolation, the solution can read the tests");
    for (CaseResult& result : verdict.cases) result.integrity = Integrity::shared;
    sealed = false;
  }
  verdict.integrity = sealed ? Integrity::sealed : Integrity::shared;
  return verdict;
}

}  // namespace

Judge::Judge(JudgeOptions options)
    : toolchain_options_(options.toolchains), lanes_(std::make_unique<Lanes>(std::move(options))) {}

Judge::~Judge() = default;

const Toolchain& Judge::toolchain(const Language& language) { return lanes_->toolchain(language); }

Verdict Judge::judge(const Submission& submission, const Tests& tests,
                     const RunSettings& settings) {
  const Language& language = language_named(submission.language);
  language.require(kind_of(tests));
  const std::string& version = toolchain(language).version;
  const Clock::time_point began = Clock::now();
  const std::optional<Intruders> intruders = find_intruders(submission, tests);
  Verdict verdict;
  lanes_->with_lane([&](Lane& lane) {
    if (settings.integrity == Integrity::sealed && lane.isolation() == sandbox::Isolation::none) {
      throw InputError("a verdict cannot be sealed with --isolation none");
    }
    verdict = run({lane, language, intruders ? intruders->rest : submission, settings}, tests);
  });
  verdict.wall = Clock::now() - began;
  verdict.notes.insert(verdict.notes.end(), tests.notes.begin(), tests.notes.end());
  verdict.language = language.name;
  verdict.toolchain = version;
  if (intruders) {
    for (const std::string& path : intruders->changed) {
      verdict.signal("planted_file", path + " has the name of a trusted file, and was left out");
    }
  }
  sign(verdict, submission, tests, settings, toolchain_options_);
  if (on_verdict) on_verdict(verdict);
  return verdict;
}

Value Judge::run_tool(const Language& language, std::string_view tool, const Value::Map& request) {
  Value answer;
  lanes_->with_lane([&](Lane& lane) {
    std::optional<Program> program = lane.runtime(language).tool(tool);
    if (!program) throw JudgeError(cat(language.name, " has no helper named ", tool));
    program->request.insert(program->request.begin(), request.begin(), request.end());
    const sandbox::Finished finished =
        run_to_end(*program->box, program->job, tool_time, {}, wire::frame(program->request));
    if (!finished.succeeded() || finished.last_frame.empty()) {
      throw JudgeError(cat("the helper ", tool, " failed: ", trim(finished.errors)));
    }
    try {
      answer = wire::decode(finished.last_frame, wire::trusted_bounds);
    } catch (const ValueError& error) {
      throw JudgeError(cat("the helper ", tool, " failed: ", error.what()));
    }
  });
  return answer;
}

void Judge::with_lane(const std::function<void(Lane&)>& work) { lanes_->with_lane(work); }

std::string Judge::why_not_namespaces() { return lanes_->why_not_namespaces(); }

sandbox::Isolation Judge::isolation() {
  auto isolation = sandbox::Isolation::none;
  lanes_->with_lane([&](Lane& lane) {
    const sandbox::Finished finished =
        run_to_end(lane.plain_box(), {.command = {"/bin/sh", "-c", ":"}}, tool_time);
    if (!finished.succeeded())
      throw JudgeError("no program runs in the sandbox: " + finished.errors);
    isolation = lane.isolation();
  });
  return isolation;
}

}  // namespace proctor
