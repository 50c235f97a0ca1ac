#include "services/request/feedback.h"

#include <algorithm>
#include <string>

#include "core/base/text.h"
#include "core/value/repr.h"

namespace proctor::request {
namespace {

constexpr std::size_t longest_value = 1000;

Tests public_part(const CallTests& tests, std::size_t count) { return {tests.first(count)}; }

// An empty input is enough to show that a program does not compile.
Tests public_part(IoTests tests, std::size_t count) {
  tests.cases.resize(std::min(count, tests.cases.size()));
  if (count == 0) tests.cases.push_back({.name = "no input"});
  return {std::move(tests)};
}

// A program cannot be cut. But it makes its calls one by one, and the public ones first.
Tests public_part(const ProgramTests& tests, std::size_t /*count*/) {
  return {ProgramTests{tests.program}};
}

// A compiler's message may quote a test program, and a solution that shares its process has read
// it.
bool may_quote_tests(const Verdict& run, const Tests& tests, std::string_view message) {
  const auto* program = std::get_if<ProgramTests>(&tests.content);
  if (program == nullptr) return false;
  const auto is_named = [&](const File& file) { return contains(message, base_name(file.name)); };
  return run.integrity != Integrity::sealed || run.status != Status::compile_error ||
         is_named(program->program.file) || std::ranges::any_of(program->program.files, is_named);
}

/// `run` without anything of the cases past the first `count`.
Verdict cut_down(Verdict run, const Tests& tests, std::size_t count) {
  const CaseResult* failure = run.first_failure();
  if (run.status == Status::compile_error && failure != nullptr) {
    run.message = cat(failure->message, failure->traceback.empty() ? "" : "\n", failure->traceback);
  } else if (failure != nullptr || run.status == Status::incomplete) {
    run.message.clear();
  }
  if (may_quote_tests(run, tests, run.message)) run.message.clear();
  run.cases.resize(std::min(count, run.cases.size()));
  if (std::holds_alternative<ProgramTests>(tests.content)) {
    std::erase_if(run.cases, [&](const CaseResult& result) {
      return result.integrity != Integrity::sealed || result.status == Status::compile_error;
    });
    run.output = run.errors = "";
  }
  return run;
}

std::string shown(const Value& value, const Tests& tests) {
  const bool is_stream = value.is_string() && std::holds_alternative<IoTests>(tests.content);
  return is_stream ? cat('\n', shorten(trim_end(value.text()), longest_value))
                   : cat(' ', repr(value, longest_value));
}

std::string feedback_text(const Verdict& verdict, const Verdict& visible, const Tests& tests) {
  if (verdict.status == Status::passed) return "All tests passed.";
  if (!visible.message.empty()) return cat(name(visible.status), ": ", visible.message);
  const CaseResult* failure = visible.first_failure();
  if (failure == nullptr) {
    return cat(visible.passed() > 0 ? "The public tests passed. " : "",
               "A hidden test failed: ", name(verdict.status), '.');
  }
  std::string text = cat("Public test '", failure->name, "' failed: ", name(failure->status), '.');
  if (failure->input) text += "\nInput:" + shown(*failure->input, tests);
  if (failure->expected) text += "\nExpected:" + shown(*failure->expected, tests);
  if (failure->got) text += "\nGot:" + shown(*failure->got, tests);
  for (const std::string& part : {failure->traceback, failure->message}) {
    if (!part.empty()) text += '\n' + part;
  }
  return text;
}

// The public cases of a verdict in which all of them passed.
Verdict names_only(const Verdict& verdict, std::size_t count) {
  Verdict visible;
  for (std::size_t at = 0; at < count; ++at) {
    const CaseResult& result = verdict.cases[at];
    visible.cases.push_back(
        {.name = result.name, .status = result.status, .integrity = result.integrity});
  }
  return visible;
}

}  // namespace

Value public_document(const Verdict& verdict, const Tests& tests, std::size_t public_cases,
                      const std::function<Verdict(const Tests&)>& run) {
  const std::size_t count = std::min(public_cases, verdict.cases.size());
  const CaseResult* failure = verdict.first_failure();
  const bool failed_in_hidden = failure != nullptr && verdict.status != Status::compile_error &&
                                static_cast<std::size_t>(failure - verdict.cases.data()) >= count;
  Verdict visible;
  if (verdict.status == Status::passed || failed_in_hidden) {
    visible = names_only(verdict, count);
  } else {
    const Tests part =
        std::visit([&](const auto& all) { return public_part(all, count); }, tests.content);
    visible = cut_down(run(part), tests, count);
  }

  const Value details = to_json(visible, Reveal::full);
  Value::Map document = to_json(verdict, Reveal::failure_class).entries();
  for (auto& [key, value] : document) {
    for (const char* revealed : {"cases", "message", "stdout", "stderr"}) {
      if (key.text() == revealed) value = details[revealed];
    }
  }
  document.emplace_back("feedback", feedback_text(verdict, visible, tests));
  return document;
}

}  // namespace proctor::request
