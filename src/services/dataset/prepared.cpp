#include "services/dataset/prepared.h"

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/value/wire.h"
#include "services/dataset/contest_rules.h"
#include "services/dataset/exercism.h"
#include "services/dataset/fence.h"
#include "services/dataset/script_tests.h"
#include "services/dataset/source.h"

namespace proctor {
namespace {

constexpr std::string_view livecodebench_start = "import sys; sys.setrecursionlimit(50000)\n";

std::size_t size_of(const CallTests& tests) {
  std::size_t size = tests.requests().size();
  for (const CallTests::Prepared& call : tests.calls()) size += sizeof call + call.expected.size();
  return size;
}

std::size_t size_of(const ProgramTests& tests) {
  return tests.program.file.content.size() + (tests.literal ? size_of(*tests.literal) : 0);
}

std::size_t size_of(const IoTests& tests) {
  std::size_t size = 0;
  for (const IoTests::Case& test : tests.cases) size += test.input.size() + test.answer.size();
  return size;
}

std::size_t size_of(const FunctionCases& tests) {
  constexpr std::size_t as_values_and_encoded = 8;
  std::size_t size = 0;
  for (const auto& [arguments, expected] : tests.cases) {
    size += wire::encode(Value::List{arguments, expected}).size();
  }
  return size * as_values_and_encoded;
}

std::string digest_of(const CallTests& tests) {
  std::string digests = sha256(tests.requests());
  for (const CallTests::Prepared& call : tests.calls()) digests += sha256(call.expected);
  return sha256(digests);
}

std::string digest_of(const IoTests& tests) {
  std::string digests;
  for (const IoTests::Case& test : tests.cases) digests += sha256(test.input) + sha256(test.answer);
  return sha256(digests);
}

}  // namespace

PreparedProblem::PreparedProblem(Judge& judge, Problem problem, const PrepareOptions& options,
                                 Value analysis)
    : problem_(std::move(problem)), options_(options), prelude_(problem_.prompt) {
  if (!problem_.entry_point.empty()) entry_points_ = {problem_.entry_point};
  if (std::holds_alternative<TestScript>(problem_.tests)) {
    if (analysis.is_null()) analysis = analyse_scripts(judge, {&problem_, 1}).front();
    tests_ = script_tests(judge, problem_, analysis);
    entry_points_ = analysis["entry_points"].texts();
    prelude_ = analysis["prelude"].text();
    imports_ = imports_from(analysis["imports"]);
  } else if (const auto* inputs = std::get_if<ReferenceInputs>(&problem_.tests)) {
    tests_ = reference_tests(judge, problem_, *inputs);
  } else if (auto* streams = std::get_if<StreamCases>(&problem_.tests)) {
    IoTests tests = contest_streams(problem_.format, std::move(*streams), options_.tolerance);
    std::string digest = digest_of(tests);
    tests_ = {std::move(tests), std::move(digest)};
  } else if (const auto* calls = std::get_if<FunctionCases>(&problem_.tests)) {
    footprint_.count = size_of(*calls);
  }
  if (problem_.format == Format::apps || problem_.format == Format::livecodebench) {
    imports_ = implicit_imports(judge, problem_.format);
  }
  if (tests_) {
    problem_.tests = TestScript();
    footprint_.count =
        std::visit([](const auto& tests) { return size_of(tests); }, tests_->content);
  }
  footprint_.count += problem_.statement.size() + problem_.reference.size() + 128 * imports_.size();
}

std::string PreparedProblem::python_source(std::string code, Candidate::Form form) const {
  if (form == Candidate::Form::completion && !problem_.prompt.empty()) {
    // A chat model writes the whole function again, and still counts on the prompt's imports.
    code = defines_at_top(code, problem_.entry_point) && code.find_first_of(" \t") != 0
               ? with_start(prelude_ + '\n', code)
               : problem_.prompt + code;
  }
  const std::string start = needed_imports(imports_, code);
  return with_start(
      problem_.format == Format::livecodebench ? cat(livecodebench_start, start) : start, code);
}

Submission PreparedProblem::submission(const Candidate& attempt) const {
  const Language& language = language_named(attempt.language);
  require_language(problem_.format, language);
  std::string code =
      attempt.text.starts_with("\xEF\xBB\xBF") ? attempt.text.substr(3) : attempt.text;
  if (auto fenced = fenced_code(code, language, entry_points_)) code = std::move(*fenced);
  if (language.name == "python") code = python_source(std::move(code), attempt.form);
  return {std::string(language.name), {std::string(language.solution_file), std::move(code)}};
}

const Tests& PreparedProblem::tests_for(const Submission& submission) const {
  if (tests_) return *tests_;
  const auto* calls = std::get_if<FunctionCases>(&problem_.tests);
  const bool in_class = calls != nullptr && submission.language == "python" &&
                        defines_at_top(submission.solution.content, "Solution");
  const std::string variant = calls != nullptr
                                  ? cat(in_class ? "Solution." : "", problem_.entry_point)
                                  : submission.language;

  const std::scoped_lock lock(mutex_);
  if (const auto known = variants_.find(variant); known != variants_.end()) return known->second;
  Tests tests;
  if (calls != nullptr) {
    tests.content = contest_calls(problem_.format, *calls, variant, options_.tolerance);
    tests.sha256 = digest_of(std::get<CallTests>(tests.content));
  } else {
    tests = exercise_tests(read_exercise(std::get<ExerciseFile>(problem_.tests).path),
                           language_named(variant), options_.tolerance);
  }
  return variants_.emplace(variant, std::move(tests)).first->second;
}

Verdict judge_attempt(Judge& judge, const PreparedProblem& problem, const Candidate& attempt,
                      const RunSettings& settings) {
  const Submission submission = problem.submission(attempt);
  return judge.judge(submission, problem.tests_for(submission), settings);
}

void require_language(Format format, const Language& language) {
  if (needs_python(format) && language.name != "python") {
    throw InputError(cat("the problem's tests are in Python, and cannot judge ", language.name));
  }
}

}  // namespace proctor
