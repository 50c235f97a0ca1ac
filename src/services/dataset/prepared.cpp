#include "services/dataset/prepared.h"

#include <algorithm>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/judge/project_files.h"
#include "core/language/python/definitions.h"
#include "core/value/wire.h"
#include "services/dataset/fence.h"
#include "services/dataset/fenced_language.h"
#include "services/dataset/formats/evalplus_tests.h"
#include "services/dataset/script_tests.h"
#include "services/dataset/source.h"

namespace proctor {
namespace {

std::size_t size_of(const CallTests& tests) {
  std::size_t size = tests.requests().size();
  for (const CallTests::Prepared& call : tests.calls())
    size += sizeof call + call.expected.held.size();
  return size;
}

std::size_t size_of(const ProgramTests& tests) {
  std::size_t size = tests.program.file.content.size();
  for (const File& file : tests.program.files) size += file.content.size();
  return size + (tests.literal ? size_of(*tests.literal) : 0);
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
  for (const CallTests::Prepared& call : tests.calls()) digests += sha256(call.expected.encoded());
  return sha256(digests);
}

std::string digest_of(const IoTests& tests) {
  std::string digests;
  for (const IoTests::Case& test : tests.cases) digests += sha256(test.input) + sha256(test.answer);
  return sha256(digests);
}

Tests call_tests(const FunctionCases& cases, const std::string& function, double tolerance) {
  const Comparison comparison = cases.rule(
      {.absolute_tolerance = tolerance, .relative_tolerance = tolerance, .either_tolerance = true});
  CallTests tests;
  for (const auto& [arguments, expected] : cases.cases) {
    tests.add({.name = cat("case ", tests.calls().size() + 1),
               .function = function,
               .arguments = arguments,
               .expected = expected,
               .comparison = comparison});
  }
  std::string digest = digest_of(tests);
  if (tolerance != 0) digest = covering(digest, {{"tolerance", tolerance}});
  return {std::move(tests), std::move(digest)};
}

// A checker, or else a user's tolerance, replaces the format's rule.
Tests stream_tests(IoTests tests, std::optional<double> tolerance) {
  if (!tests.checker) tests.tolerance = tolerance;
  if (tests.tolerance || tests.checker) tests.comparison = nullptr;
  std::string digest = digest_of(tests);
  if (tests.tolerance) digest = covering(digest, {{"tolerance", *tests.tolerance}});
  if (tests.checker) digest = covering(digest, {{"checker", tests.checker->content}});
  return {std::move(tests), std::move(digest)};
}

bool has_file(const std::vector<File>& files, const std::string& name) {
  return std::ranges::find(files, name, &File::name) != files.end();
}

Tests program_tests(TestProgram program) {
  std::string digest = digest_of(program.file, program.files);
  return {ProgramTests{std::move(program)}, std::move(digest)};
}

}  // namespace

PreparedProblem::PreparedProblem(Judge& judge, Problem problem, const PrepareOptions& options,
                                 Value analysis)
    : judge_(judge), problem_(std::move(problem)), options_(options) {
  problem_.prelude = problem_.prompt;
  if (!problem_.entry_point.empty()) entry_points_ = {problem_.entry_point};
  if (!problem_.implicit_imports.empty()) {
    imports_ = implicit_imports(judge, problem_.implicit_imports);
  }
  if (std::holds_alternative<TestScript>(problem_.tests)) {
    if (analysis.is_null()) analysis = analyse_scripts(judge, {&problem_, 1}).front();
    tests_ = script_tests(judge, problem_, analysis);
    entry_points_ = analysis["entry_points"].texts();
    problem_.prelude = analysis["prelude"].text();
    imports_.merge(imports_from(analysis["imports"]));
  } else if (const auto* inputs = std::get_if<ReferenceInputs>(&problem_.tests)) {
    tests_ = reference_tests(judge, problem_, *inputs);
    base_cases_ = base_case_count(std::get<CallTests>(tests_->content));
  } else if (auto* streams = std::get_if<IoTests>(&problem_.tests)) {
    tests_ = stream_tests(std::move(*streams), options_.tolerance);
  } else if (auto* files = std::get_if<TestProgram>(&problem_.tests)) {
    tests_ = program_tests(std::move(*files));
  } else if (const auto* calls = std::get_if<FunctionCases>(&problem_.tests)) {
    footprint_.count = size_of(*calls);
  }
  auto* program = tests_ ? std::get_if<ProgramTests>(&tests_->content) : nullptr;
  if (std::optional<Submission> right = program != nullptr ? reference() : std::nullopt) {
    right->files.insert(right->files.begin(), std::move(right->solution));
    program->program.reference = std::move(right->files);
  }
  if (tests_) {
    problem_.tests = TestScript();
    tests_->notes.insert(tests_->notes.end(), problem_.notes.begin(), problem_.notes.end());
    footprint_.count =
        std::visit([](const auto& tests) { return size_of(tests); }, tests_->content);
  }
  footprint_.count +=
      problem_.statement.size() + problem_.reference.text.size() + 128 * imports_.size();
}

const Language& PreparedProblem::language_of(const Candidate& candidate) const {
  if (!candidate.language.empty()) return language_named(candidate.language);
  if (problem_.language != nullptr) return *problem_.language;
  for (const File& file : candidate.files) {
    for (const Language* language : languages()) {
      if (language->is_source(file.name)) return *language;
    }
  }
  const Language* usual = problem_.usual_language;
  if (usual != nullptr && !problem_.has_twins) return *usual;
  const bool is_io = tests_ && std::holds_alternative<IoTests>(tests_->content);
  const Language* fenced =
      fenced_language(judge_, candidate.text, is_io ? TestKind::io : TestKind::calls);
  if (fenced != nullptr) return *fenced;
  return usual != nullptr ? *usual : language_named("python");
}

std::string PreparedProblem::source(const Candidate& candidate, const Language& language) const {
  Candidate code{code_in(candidate.text, language, entry_points_), candidate.form,
                 std::string(language.name)};
  if (problem_.source != nullptr) code.text = problem_.source(problem_, code);
  if (language.name != "python") return std::move(code.text);
  return with_start(needed_imports(imports_, code.text), code.text);
}

Submission PreparedProblem::submission(const Candidate& candidate) const {
  const Language& language = language_of(candidate);
  require_language(problem_.language, language);
  std::vector<File> files = problem_.starter_files;
  if (files.empty()) {
    const std::string usual(language.solution_file);
    const auto first = std::ranges::find_if(
        candidate.files, [&](const File& file) { return language.is_source(file.name); });
    const bool named_otherwise =
        first != candidate.files.end() && !has_file(candidate.files, usual);
    files.push_back({named_otherwise ? first->name : usual});
  }
  if (candidate.files.empty()) files.front().content = source(candidate, language);
  std::vector<File> support = problem_.support;
  for (const File& file : candidate.files) {
    // Only the reference may bring its own copy of a trusted file: the judge leaves out any other.
    if (std::ranges::any_of(problem_.reference.files, [&](const File& own) {
          return own.name == file.name && own.content == file.content;
        })) {
      std::erase_if(support, [&](const File& given) { return given.name == file.name; });
    }
    const auto replaced = std::ranges::find(files, file.name, &File::name);
    (replaced == files.end() ? files.emplace_back() : *replaced) = file;
  }
  return {.language = std::string(language.name),
          .solution = std::move(files.front()),
          .support = std::move(support),
          .files = {files.begin() + 1, files.end()}};
}

std::optional<Submission> PreparedProblem::reference() const {
  if (problem_.reference.empty()) return std::nullopt;
  return submission(problem_.reference);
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
  Tests tests = calls != nullptr ? call_tests(*calls, variant, options_.tolerance.value_or(0))
                                 : exercise_tests(std::get<Exercise>(problem_.tests),
                                                  language_named(variant), options_.tolerance);
  return variants_.emplace(variant, std::move(tests)).first->second;
}

Verdict judge_attempt(Judge& judge, const PreparedProblem& problem, const Candidate& attempt,
                      const RunSettings& settings) {
  const Submission submission = problem.submission(attempt);
  return judge.judge(submission, problem.tests_for(submission), settings);
}

}  // namespace proctor
