#include "features/eval/audit/checks.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/value/wire.h"
#include "services/dataset/mutants.h"
#include "services/dataset/source.h"
#include "services/dataset/summary.h"

namespace proctor {
namespace {

using Kind = ProblemFlaw::Kind;

constexpr std::size_t most_runs = 16, least_runs = 2;
constexpr Seconds time_for_runs{2};
// A slow reference gets fewer mutants.
constexpr double most_mutants = 40, least_mutants = 3;
constexpr Seconds time_for_mutants{4};
// A mutant that is this much slower than the reference is taken to be in an endless loop.
constexpr double mutant_slowdown = 4;
constexpr Seconds least_mutant_timeout{0.2};
// How much of the tests the tools are shown.
constexpr std::size_t most_cases = 200;
constexpr Bytes largest_case = 16_KiB;

// [function, arguments, expected] for the first cases, if the tests are calls.
Value::List known_calls(const Tests& tests) {
  const auto* calls = std::get_if<CallTests>(&tests.content);
  const auto* program = std::get_if<ProgramTests>(&tests.content);
  if (program != nullptr && program->literal) calls = &*program->literal;
  Value::List cases;
  if (calls == nullptr) return cases;
  for (const CallTests::Prepared& call : calls->calls()) {
    if (cases.size() == most_cases) break;
    const auto frame = std::string_view(calls->requests()).substr(call.request_offset);
    const std::size_t size = wire::frame_size(frame);
    if (size + call.expected.size > largest_case.count) continue;
    const Value request = wire::decode(frame.substr(wire::header_size, size));
    const Value expected = wire::decode(call.expected.encoded());
    if (holds(expected, Value::Kind::opaque)) continue;
    cases.emplace_back(Value::List{request.at(0), request.at(1), expected});
  }
  return cases;
}

Value::List known_streams(const Tests& tests) {
  Value::List streams;
  if (const auto* io = std::get_if<IoTests>(&tests.content)) {
    for (const auto& [name, input, answer] : io->cases) {
      if (streams.size() == most_cases || input.size() + answer.size() > largest_case.count)
        continue;
      streams.emplace_back(Value::List{input, answer});
    }
  }
  return streams;
}

class Auditor {
 public:
  Auditor(Judge& judge, const PreparedProblem& prepared, RunSettings settings)
      : judge_(judge),
        prepared_(prepared),
        problem_(prepared.problem()),
        settings_(settings),
        reference_(prepared.submission(problem_.reference)) {}

  ProblemAudit run() {
    audit_.has_reference = !problem_.reference.empty();
    const Verdict first = judge_source(reference_.solution.content, settings_);
    if (first.integrity != Integrity::sealed && first.status != Status::compile_error) {
      report(Kind::not_sealed, first.notes.empty() ? "the tests ran in the solution's process"
                                                   : join(first.notes, "; "));
    }
    const bool sound = audit_.has_reference && check_reference(first);
    if (!check_starter() && allows_python()) check_trivial_solutions();
    if (sound && reference_.language == "python") check_mutants(first.cpu);
    std::ranges::sort(audit_.findings, {}, &ProblemFlaw::kind);
    return std::move(audit_);
  }

 private:
  void report(Kind kind, std::string detail) {
    audit_.findings.push_back({kind, std::move(detail)});
  }

  Submission with_source(std::string source) const {
    Submission submission = reference_;
    submission.solution.content = std::move(source);
    return submission;
  }

  bool allows_python() const {
    return problem_.language == nullptr || problem_.language->name == "python";
  }

  bool passes(const Submission& submission) {
    return judge_.judge(submission, prepared_.tests_for(submission), settings_).status ==
           Status::passed;
  }

  // Whether it reports that an exercise's files pass as they are given.
  bool check_starter() {
    if (problem_.starter_files.empty() ||
        !passes(prepared_.submission({.files = problem_.starter_files}))) {
      return false;
    }
    report(Kind::trivial_passes, "the starter code passes");
    return true;
  }

  Verdict judge_source(std::string source, const RunSettings& settings) {
    const Submission submission = with_source(std::move(source));
    return judge_.judge(submission, prepared_.tests_for(submission), settings);
  }

  // The judge gives every run the same random numbers, which would hide tests that depend on them.
  Verdict judge_reference_with_seed(std::size_t seed) {
    if (reference_.language != "python")
      return judge_source(reference_.solution.content, settings_);
    const std::string seeding = cat("__import__('random').seed(", seed, ")\n");
    const Submission submission = with_source(with_start(seeding, reference_.solution.content));
    const Tests& tests = prepared_.tests_for(submission);
    if (!std::holds_alternative<ProgramTests>(tests.content)) {
      return judge_.judge(submission, tests, settings_);
    }
    Tests seeded = tests;
    std::string& prelude = std::get<ProgramTests>(seeded.content).program.prelude;
    prelude = with_start(seeding, prelude);
    return judge_.judge(submission, seeded, settings_);
  }

  bool check_reference(const Verdict& first) {
    std::size_t runs = 0, failures = 0;
    std::string reason;
    Seconds spent{};
    const auto count = [&](const Verdict& verdict) {
      ++runs;
      spent += verdict.wall;
      if (verdict.status == Status::passed || failures++ > 0) return;
      reason = cat(name(verdict.status), ": ", summary(verdict));
    };
    count(first);
    while (runs < least_runs || (runs < most_runs && spent < time_for_runs)) {
      count(judge_reference_with_seed(runs));
    }
    if (failures == runs) {
      report(Kind::reference_fails, reason);
    } else if (failures > 0) {
      report(Kind::flaky, cat("the reference fails ", failures, " of ", runs, " runs; ", reason));
    }
    return failures == 0;
  }

  // What the tools are told of the problem.
  Value::Map describe(const Tests& tests) const {
    return {{"statement", problem_.statement},
            {"reference", reference_.language == "python" ? reference_.solution.content : ""},
            {"entry_points", Value::strings(prepared_.entry_points())},
            {"cases", known_calls(tests)},
            {"streams", known_streams(tests)}};
  }

  void check_trivial_solutions() {
    Submission trivial = prepared_.submission({"", Candidate::Form::solution, "python"});
    const Value solutions = judge_.run_tool(language_named("python"), "trivial",
                                            describe(prepared_.tests_for(trivial)));
    for (const Value& solution : solutions.items()) {
      trivial.solution.content = solution.at(1).text();
      if (!passes(trivial)) continue;
      return report(Kind::trivial_passes, solution.at(0).text() + " passes");
    }
  }

  // For each, an input on which it differs from the reference, or null. None at all where there
  // is no way to look for one.
  Value::List find_witnesses(const std::vector<Mutant>& survivors) {
    Value::List sources;
    for (const Mutant& mutant : survivors) sources.emplace_back(mutant.source);
    Value::Map request = describe(prepared_.tests_for(reference_));
    request.emplace_back("mutants", std::move(sources));
    try {
      return judge_.run_tool(language_named("python"), "witness", request).items();
    } catch (const JudgeError&) {
      return {};  // An input that it made up took all the time or memory.
    }
  }

  void check_mutants(Seconds reference_time) {
    // The prompt is given, and so are any imports that the data set puts before a solution.
    const std::string& source = reference_.solution.content;
    const auto lines = [](std::string_view text) { return split(text, '\n').size() - 1; };
    const std::string& own = problem_.reference.text;
    const std::size_t added =
        !own.empty() && source.ends_with(own) ? lines(source) - lines(own) : 0;
    const std::size_t given = own.starts_with(problem_.prompt) ? lines(problem_.prompt) : 0;
    const auto limit = static_cast<std::size_t>(
        std::clamp(time_for_mutants / reference_time, least_mutants, most_mutants));
    const std::vector<Mutant> mutants = mutants_of(judge_, source, added + given, limit);

    RunSettings settings = settings_;
    settings.timeout = std::min(settings.timeout,
                                std::max(least_mutant_timeout, mutant_slowdown * reference_time));
    std::vector<Mutant> survivors;
    for (const Mutant& mutant : mutants) {
      if (judge_source(mutant.source, settings).status == Status::passed)
        survivors.push_back(mutant);
    }
    audit_.mutants = mutants.size();
    audit_.survivors = survivors.size();
    if (survivors.empty()) return;

    const Value::List witnesses = find_witnesses(survivors);
    const auto witness = std::ranges::find_if(witnesses, &Value::is_string);
    if (witness == witnesses.end() && !witnesses.empty()) return;
    const Mutant& shown = survivors[static_cast<std::size_t>(witness - witnesses.begin())];
    report(Kind::mutant_survives,
           cat(survivors.size(), " of ", mutants.size(), " mutants pass. With `",
               shorten(shown.after, 100), "` for `", shorten(shown.before, 100), "` (line ",
               shown.line - added, "), ",
               witnesses.empty() ? "it may behave just as the reference does" : witness->text()));
  }

  Judge& judge_;
  const PreparedProblem& prepared_;
  const Problem& problem_;
  const RunSettings settings_;
  const Submission reference_;
  ProblemAudit audit_;
};

}  // namespace

std::string_view name(ProblemFlaw::Kind kind) {
  constexpr std::array names = {"reference_fails", "flaky", "not_sealed", "trivial_passes",
                                "mutant_survives"};
  return names.at(static_cast<std::size_t>(kind));
}

ProblemAudit audit_problem(Judge& judge, const PreparedProblem& problem, RunSettings settings) {
  settings.fail_fast = true;
  settings.describe_passed = false;
  return Auditor(judge, problem, settings).run();
}

}  // namespace proctor
