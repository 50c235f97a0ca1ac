#include "core/judge/literal_file.h"

#include <memory>
#include <utility>

#include "core/base/bounded_cache.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/judge/assertion_rules.h"
#include "core/judge/lane.h"
#include "core/judge/run_calls.h"
#include "core/value/wire.h"

namespace proctor {
namespace {

constexpr std::size_t largest_file = 65536;
constexpr std::size_t most_remembered = 2000;
constexpr Bytes remembered_size = 32_MiB;

struct LiteralFile {
  struct Assertion {
    std::string message;  ///< Of its failure; empty where only the file itself can tell.
    std::string place;    ///< As a traceback has it.
    bool ends_case = false;
  };
  CallTests calls;  ///< None if the file is more than literals. Each is named as its case is.
  std::vector<Assertion> assertions;
  Bytes size;
};

LiteralFile analyse(Runtime& runtime, const File& file, const std::string& module) {
  const Value cases = runtime.literal_cases(file, module);
  if (cases.is_null()) return {};

  const std::vector<std::string_view> lines = split(file.content, '\n');
  LiteralFile literal{.size = {4 * wire::encode(cases).size()}};
  literal.calls.timeout_for_each_call = false;
  for (const Value& test : cases.items()) {
    const std::string& name = test.at(0).text();
    for (const Value& call : test.at(1).items()) {
      const auto line = static_cast<std::size_t>(call.at(0).integer());
      literal.calls.add(literal_call(name, call));
      literal.assertions.push_back(
          {call.at(7).text(),
           cat(file.name, ':', line, " in ", name, "\n    ",
               line <= lines.size() ? trim(lines[line - 1]).substr(0, 200) : "")});
    }
    literal.assertions.back().ends_case = true;
  }
  return literal;
}

/// Words a call's failure as the file would have. False where only running the file can.
bool reword(CaseResult& result, const LiteralFile::Assertion& assertion) {
  if (result.status == Status::wrong_answer && result.got && !assertion.message.empty()) {
    result.message = assertion.message;
    result.traceback = assertion.place;
    return true;
  }
  result.input = result.expected = std::nullopt;
  if (result.status != Status::runtime_error) return result.status == Status::time_limit;
  if (result.traceback.empty()) return false;
  result.traceback = cat(assertion.place, '\n', result.traceback);
  return true;
}

/// One case for each test. A test stops at its first failure, while the calls go on, so that only
/// a failure of its last one leaves the solution as the next test would find it.
bool gather(Trial& trial, const LiteralFile& literal) {
  std::vector<CaseResult> cases;
  bool begins_case = true;
  for (std::size_t at = 0; at < literal.assertions.size(); ++at) {
    CaseResult& result = trial.verdict.cases[at];
    const LiteralFile::Assertion& assertion = literal.assertions[at];
    if (begins_case) cases.push_back({.name = result.name});
    begins_case = assertion.ends_case;
    if (result.status == Status::passed && assertion.ends_case) cases.back().status = result.status;
    if (result.status == Status::passed || result.status == Status::not_run) continue;
    const bool is_last =
        assertion.ends_case || trial.settings.fail_fast || result.status == Status::time_limit;
    if (!is_last || !reword(result, assertion)) return false;
    cases.back() = std::move(result);
  }
  trial.verdict.cases = std::move(cases);
  return true;
}

}  // namespace

bool run_literal_file(Trial& trial, const TestProgram& tests) {
  const Submission& submission = trial.submission;
  if (tests.shares_globals || !tests.runner.empty() || tests.file.content.size() > largest_file ||
      !tests.files.empty() || !submission.files.empty() || !submission.support.empty() ||
      contains(tests.file.name + submission.solution.name, "/")) {
    return false;
  }
  Runtime& runtime = trial.lane.runtime(trial.language);
  if (!runtime.reads_literal_cases()) return false;
  static BoundedCache<std::string, const LiteralFile> remembered(
      most_remembered, remembered_size, [](const LiteralFile& file) { return file.size; });
  const std::string module = stem(submission.solution.name);
  const auto literal = remembered.get(
      sha256(cat(module, '/', tests.file.name, '/', tests.file.content)),
      [&] { return std::make_shared<const LiteralFile>(analyse(runtime, tests.file, module)); });
  if (literal->assertions.empty() || !run_literal_calls(trial, literal->calls)) return false;
  return trial.failed ? trial.verdict.status == Status::time_limit : gather(trial, *literal);
}

}  // namespace proctor
