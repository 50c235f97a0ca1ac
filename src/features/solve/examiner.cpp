#include "features/solve/examiner.h"

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/language/guest_files.h"
#include "core/value/json.h"
#include "services/request/file_tree.h"
#include "services/request/tests_source.h"

namespace proctor::solve {
namespace {

constexpr std::size_t most_failures = 10;
constexpr std::size_t longest_value = 1000;

JudgeOptions with_hidden(JudgeOptions options, const Spec& spec, const Language& language) {
  for (std::string& path : secret_paths(spec)) options.hidden.push_back(std::move(path));
  const std::unique_ptr<Toolchain> toolchain = language.find_toolchain(options.toolchains);
  // A project's test runner may be one of the packages.
  if (spec.project) return options;
  options.hidden.insert(options.hidden.end(), toolchain->package_folders.begin(),
                        toolchain->package_folders.end());
  return options;
}

Value brief(const std::optional<Value>& value) {
  const std::string text = json::write(value.value_or(Value()));
  return text.size() <= longest_value ? value.value_or(Value()) : shorten(text, longest_value);
}

}  // namespace

std::string Score::text() const { return cat(passed, '/', total); }

Value Score::to_json() const { return Value::Map{{"passed", passed}, {"total", total}}; }

std::optional<Score> Score::from_json(const Value& object) {
  const auto is_count = [](const Value& field) {
    return field.is_number() && std::abs(field.real()) < 1e15 &&
           field.real() == std::floor(field.real());
  };
  if (!is_count(object["passed"]) || !is_count(object["total"])) return std::nullopt;
  return Score{std::llround(object["passed"].real()), std::llround(object["total"].real())};
}

Score Score::of(const Verdict& verdict) {
  return {static_cast<std::int64_t>(verdict.passed()), std::ssize(verdict.cases)};
}

Examiner::Examiner(const Spec& spec, const Language& language, const Withheld& withheld,
                   JudgeOptions options, const RunSettings& settings)
    : language_(language),
      settings_(settings),
      support_(spec.project ? spec.project->support : std::vector<File>()),
      all_(spec.project
               ? request::make_tests({std::get<TestProgram>(spec.project->tests)}, language)
               : request::make_tests({spec.exercise}, language)),
      judge_(with_hidden(std::move(options), spec, language)) {
  if (!withheld.empty())
    visible_ = request::make_tests({.content = spec.exercise, .left_out = withheld}, language);
}

Verdict Examiner::judge(const Solution& solution, const Tests& tests) {
  std::vector<File> files = solution.files;
  for (File& file : files) file.content = without_bom(std::move(file.content));
  return judge_.judge(request::as_submission(std::move(files), language_, support_), tests,
                      settings_);
}

Verdict Examiner::judge_visible(const Solution& solution) {
  return judge(solution, visible_ ? *visible_ : all_);
}

Measurement Examiner::measure(const Solution& solution) {
  Verdict verdict = judge(solution, all_);
  // A run of their own: a withheld case that ends the run early must not lower this score.
  const Score visible = Score::of(visible_ ? judge(solution, *visible_) : verdict);
  return {std::move(verdict), visible};
}

std::string guest_file(std::string_view name) {
  const std::vector<File> files = guest_files("solve");
  const auto found = std::ranges::find(files, name, &File::name);
  if (found == files.end()) throw JudgeError(cat(name, " was not built into the program"));
  return found->content;
}

Value tests_summary(const Verdict& verdict, const std::string& slug) {
  Value::List failed;
  for (const CaseResult& result : verdict.cases) {
    if (result.status == Status::passed || result.status == Status::not_run) continue;
    Value::Map entry{{"case", result.name},
                     {"input", brief(result.input)},
                     {"expected", brief(result.expected)},
                     {"got", brief(result.got)},
                     {"status", name(result.status)}};
    if (!result.message.empty()) entry.emplace_back("why", brief(result.message));
    if (!result.traceback.empty()) entry.emplace_back("at", brief(result.traceback));
    if (failed.size() < most_failures) failed.emplace_back(std::move(entry));
  }
  Value::Map summary{
      {"exercise", slug}, {"total", verdict.cases.size()}, {"passed", verdict.passed()}};
  if (failed.empty() && verdict.status != Status::passed) {
    summary.emplace_back("error", cat(name(verdict.status), ": ", shorten(verdict.message, 4000)));
  } else {
    summary.emplace_back("failed", std::move(failed));
  }
  return summary;
}

}  // namespace proctor::solve
