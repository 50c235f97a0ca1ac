#include "services/request/order.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/sandbox/cancellation.h"
#include "services/dataset/fence.h"
#include "services/dataset/summary.h"
#include "services/request/fields.h"

namespace proctor::request {
namespace {

constexpr std::array<std::string_view, 3> form_fields = {"solution", "completion", "reply"};
constexpr std::array<std::string_view, 7> other_fields = {
    "solution_name", "support", "timeout", "memory", "integrity", "fail_fast", "reveal"};

bool among(const auto& names, const Value& key) {
  return std::ranges::find(names, key.text()) != names.end();
}

// A misspelt limit must not pass for no limit.
void check_names(const Value& request) {
  if (!request.is_map()) {
    throw InputError(cat("a request is an object, not ", describe(request.kind())));
  }
  for (const auto& [key, value] : request.entries()) {
    if (among(form_fields, key) || among(suite_fields, key) || among(other_fields, key)) continue;
    throw InputError(cat("a request has no field '", shorten(key.text(), 60), '\''));
  }
}

RunSettings read_settings(const Value& request, RunSettings settings) {
  settings.timeout = seconds_of(request, "timeout").value_or(settings.timeout);
  if (const Value& memory = request["memory"]; !memory.is_null()) {
    const bool counted = memory.kind() == Value::Kind::integer;
    if (!counted && !memory.is_string()) refuse_field(request, "memory", "a size such as \"512M\"");
    settings.memory = checked_memory(parse_bytes(counted ? cat(memory.integer()) : memory.text()));
  }
  if (const auto mode = choice_of(request, "integrity", {"sealed", "shared", "auto"})) {
    settings.integrity = *mode == 2 ? std::nullopt : std::optional(static_cast<Integrity>(*mode));
  }
  if (const Value& fail_fast = request["fail_fast"]; !fail_fast.is_null()) {
    if (fail_fast.kind() != Value::Kind::boolean) refuse_field(request, "fail_fast", "a boolean");
    settings.fail_fast = fail_fast.boolean();
  }
  return settings;
}

Submission read_submission(const Value& request, std::string_view form, const Suite& suite) {
  const Language& language = suite.language();
  const std::optional<std::string> name = text_of(request, "solution_name");
  Submission submission{std::string(language.name),
                        {checked_path(name ? *name : language.solution_file),
                         without_bom(text_of(request, form).value_or(""))}};
  std::vector<std::string> names = {submission.solution.name};
  if (!suite.file_name().empty()) names.push_back(suite.file_name());
  for (const auto& [path, content] : object_of(request, "support")) {
    if (!content.is_string()) refuse_field(request, "support", "an object of names and sources");
    names.push_back(checked_path(path.text()));
    submission.support.push_back({names.back(), without_bom(content.text())});
  }
  require_distinct(names);
  for (const std::string& path : names) {
    if (contains(path, "/")) throw InputError(cat("the file name '", path, "' has a folder"));
  }
  return submission;
}

Submission submission_for(const Order& order, const std::optional<PreparedProblem>& problem) {
  Submission submission = order.submission;
  std::string& code = submission.solution.content;
  const Language& language = order.suite->language();
  if (order.form == Order::Form::reply) {
    code = code_in_reply(code, language,
                         problem ? problem->entry_points() : std::vector<std::string>());
  }
  if (problem) {
    const auto form = order.form == Order::Form::solution ? Candidate::Form::solution
                                                          : Candidate::Form::completion;
    code = problem->submission({code, form, submission.language}).solution.content;
  } else if (order.form == Order::Form::completion) {
    code = fenced_code(code, language, {}).value_or(code);
  }
  return submission;
}

Value document_of(const Verdict& verdict, Order::Detail detail) {
  Value document =
      to_json(verdict, detail == Order::Detail::full ? Reveal::full : Reveal::failure_class);
  if (detail != Order::Detail::summary) return document;
  Value::Map entries = document.entries();
  entries.emplace_back("result", result_text(verdict));
  return entries;
}

}  // namespace

Answer Answer::without_verdict(std::string_view status, std::string_view message) {
  return {status, Value::Map{{"schema", 1}, {"status", status}, {"message", message}}};
}

Answer Answer::of_exception() {
  try {
    throw;
  } catch (const InputError& error) {
    return without_verdict("bad_input", error.what());
  } catch (const ValueError& error) {
    return without_verdict("bad_input", error.what());
  } catch (const sandbox::Cancelled& error) {
    return without_verdict("cancelled", error.what());
  } catch (const std::exception& error) {
    return without_verdict("judge_error", error.what());
  }
}

Order Orders::read(const Value& request) {
  check_names(request);
  return read(request, suites_.of(request));
}

Order Orders::read(const Value& request, std::shared_ptr<Suite> suite) const {
  const auto given = [&](std::string_view name) { return !request[name].is_null(); };
  if (std::ranges::count_if(form_fields, given) != 1) {
    throw InputError("give exactly one of 'solution', 'completion' and 'reply'");
  }
  const auto* form = std::ranges::find_if(form_fields, given);
  const auto detail = static_cast<Order::Detail>(
      choice_of(request, "reveal", {"class", "summary", "full"}).value_or(2));
  // A data set's problem is judged as in `eval`, and other tests as in `run`.
  RunSettings defaults = defaults_;
  defaults.fail_fast = defaults.fail_fast || suite->is_problem();
  defaults.describe_passed = detail == Order::Detail::full && !suite->is_problem();
  Submission submission = read_submission(request, *form, *suite);
  return {std::move(suite), static_cast<Order::Form>(form - form_fields.begin()),
          std::move(submission), read_settings(request, defaults), detail};
}

std::vector<std::variant<Order, Answer>> Orders::read_batch(const Value& batch) {
  if (!batch["requests"].is_sequence()) refuse_field(batch, "requests", "a list");
  Value::Map common = batch.entries();
  std::erase_if(common, [](const auto& entry) { return entry.first.text() == "requests"; });
  check_names(common);

  std::shared_ptr<Suite> common_suite;
  std::vector<std::variant<Order, Answer>> orders;
  for (const Value& own : batch["requests"].items()) {
    try {
      check_names(own);
      Value::Map entries = common;
      bool own_suite = false;
      for (const auto& entry : own.entries()) {
        if (entry.second.is_null()) continue;
        own_suite = own_suite || among(suite_fields, entry.first);
        entries.push_back(entry);
      }
      const Value request = std::move(entries);
      if (!own_suite && !common_suite) common_suite = suites_.of(request);
      orders.emplace_back(read(request, own_suite ? suites_.of(request) : common_suite));
    } catch (const InputError&) {
      orders.emplace_back(Answer::of_exception());
    }
  }
  return orders;
}

Answer Orders::fulfil(const Order& order, const std::atomic<bool>& cancelled) const {
  try {
    // Not cancelled: other requests may be waiting for the same tests.
    const auto& [tests, problem] = order.suite->prepared(judge_);
    const Submission submission = submission_for(order, problem);
    const sandbox::CancellationScope scope(cancelled);
    const Verdict verdict = judge_.judge(
        submission, problem ? problem->tests_for(submission) : tests.value(), order.settings);
    return {name(verdict.status), document_of(verdict, order.detail)};
  } catch (const std::exception&) {
    return Answer::of_exception();
  }
}

}  // namespace proctor::request
