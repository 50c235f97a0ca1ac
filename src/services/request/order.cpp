#include "services/request/order.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/sandbox/cancellation.h"
#include "services/dataset/fence.h"
#include "services/dataset/fenced_language.h"
#include "services/dataset/summary.h"
#include "services/request/feedback.h"
#include "services/request/file_tree.h"
#include "services/request/limits.h"

namespace proctor::request {
namespace {

constexpr auto form_fields =
    std::to_array<std::string_view>({"solution", "completion", "reply", "files"});
constexpr auto other_fields =
    std::to_array<std::string_view>({"solution_name", "support", "timeout", "memory", "integrity",
                                     "fail_fast", "reveal", "public_cases"});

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

RunSettings read_settings(const FieldReader& request, RunSettings settings) {
  if (request["timeout"].is_string()) {
    const std::optional<TimeSource> source = time_source_named(request["timeout"].text());
    if (!source) request.refuse("timeout", R"(a number of seconds, "auto" or "row")");
    settings.time_source = *source;
  } else if (const std::optional<Seconds> timeout = seconds_of(request, "timeout")) {
    settings.timeout = *timeout;
    settings.time_source = TimeSource::fixed;
  }
  if (const Value& memory = request["memory"]; !memory.is_null()) {
    const bool counted = memory.kind() == Value::Kind::integer;
    if (!counted && !memory.is_string()) request.refuse("memory", "a size such as \"512M\"");
    settings.memory = checked_memory(parse_bytes(counted ? cat(memory.integer()) : memory.text()));
    settings.memory_is_chosen = true;
  }
  if (const auto mode = request.choice("integrity", {"sealed", "shared", "auto"})) {
    settings.integrity = *mode == 2 ? std::nullopt : std::optional(static_cast<Integrity>(*mode));
  }
  settings.fail_fast = request.flag("fail_fast").value_or(settings.fail_fast);
  return settings;
}

Submission read_submission(const FieldReader& request, std::string_view form, const Suite& suite) {
  const Language& language = suite.language();
  std::vector<File> support = tree_from(request.entries("support"), "support"), files;
  std::vector<std::string> names = suite.file_names();
  for (const File& file : support) names.push_back(file.name);
  const std::optional<std::string> name = request.text("solution_name");
  if (form == "files" && suite.is_problem()) {
    // The problem knows which file is the main one.
    return {
        std::string(language.name), {}, std::move(support), tree_from(request.entries(form), form)};
  }
  if (form == "files") {
    files = with_main_first(tree_from(request.entries(form), form), language, names);
    if (name) {
      const auto main = std::ranges::find(files, checked_path(*name), &File::name);
      if (main != files.end()) std::iter_swap(files.begin(), main);
    }
  } else {
    files = {{checked_path(name ? *name : language.solution_file),
              without_bom(request.required_text(form))}};
  }
  names.push_back(files.front().name);
  require_distinct(names);
  return as_submission(std::move(files), language, std::move(support));
}

Submission submission_for(const Order& order, const PreparedProblem& problem) {
  const Submission& given = order.submission;
  const auto form =
      order.form == Order::Form::solution ? Candidate::Form::solution : Candidate::Form::completion;
  Candidate candidate{given.solution.content, form, order.names_language ? given.language : "",
                      given.files};
  Submission submission = problem.submission(candidate);
  if (order.names_solution) submission.solution.name = given.solution.name;
  submission.support.insert(submission.support.end(), given.support.begin(), given.support.end());
  return submission;
}

Submission submission_for(Judge& judge, const Order& order, const Tests& tests) {
  Submission submission = order.submission;
  if (order.form == Order::Form::solution || order.form == Order::Form::files) return submission;
  File& file = submission.solution;
  const Language* language = &order.suite->language();
  // Only tests of standard input are the same in every language.
  if (std::holds_alternative<IoTests>(tests.content) && !order.names_language &&
      !order.names_solution) {
    if (const Language* fenced = fenced_language(judge, file.content, TestKind::io))
      language = fenced;
    submission.language = language->name;
    file.name = language->solution_file;
  }
  file.content = code_in(file.content, *language);
  return submission;
}

Value summary_document(const Verdict& verdict, const std::optional<PreparedProblem>& problem) {
  Value::Map entries = to_json(verdict, Reveal::failure_class).entries();
  for (auto& [key, value] : entries) {
    if (key.text() == "signals") value = to_json(verdict.signals, Reveal::full);
  }
  entries.emplace_back("result", result_text(verdict));
  if (const auto base = base_passed(verdict, problem ? problem->base_cases() : std::nullopt)) {
    entries.emplace_back("base_passed", *base);
  }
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
  return read(FieldReader(request), suites_.of(request));
}

Order Orders::read(const FieldReader& request, std::shared_ptr<Suite> suite) const {
  const auto given = [&](std::string_view name) { return request.has(name); };
  if (std::ranges::count_if(form_fields, given) != 1) {
    throw InputError(
        "give exactly one of 'solution', 'completion' and 'reply', or 'files' for 'solution'");
  }
  const auto* form = std::ranges::find_if(form_fields, given);
  const auto detail = static_cast<Order::Detail>(
      request.choice("reveal", {"class", "summary", "full", "public"}).value_or(2));
  // A data set's problem is judged as in `eval`, and other tests as in `run`.
  RunSettings defaults = defaults_;
  defaults.fail_fast = defaults.fail_fast || suite->is_problem();
  defaults.describe_passed = detail == Order::Detail::full && !suite->is_problem();
  Submission submission = read_submission(request, *form, *suite);
  return {std::move(suite),
          static_cast<Order::Form>(form - form_fields.begin()),
          std::move(submission),
          read_settings(request, defaults),
          detail,
          request.has("language"),
          request.has("solution_name") && !request.has("files"),
          request.whole("public_cases", 0, INT32_MAX)};
}

std::vector<std::variant<Order, Answer>> Orders::read_batch(const Value& batch) {
  if (!batch["requests"].is_sequence()) FieldReader(batch).refuse("requests", "a list");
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
      orders.emplace_back(
          read(FieldReader(request), own_suite ? suites_.of(request) : common_suite));
    } catch (const InputError&) {
      orders.emplace_back(Answer::of_exception());
    }
  }
  return orders;
}

Answer Orders::fulfil(const Order& order, const std::atomic<bool>& cancelled) const {
  try {
    // Not cancelled: other requests may be waiting for the same tests.
    const auto& [own_tests, problem] = order.suite->prepared(judge_);
    const Submission submission = problem ? submission_for(order, *problem)
                                          : submission_for(judge_, order, own_tests.value());
    const Tests& tests = problem ? problem->tests_for(submission) : own_tests.value();
    const sandbox::CancellationScope scope(cancelled);
    const auto run = [&](const Tests& some) {
      if (!problem) return judge_.judge(submission, some, order.settings);
      return judge_in_time(judge_, *problem, {submission, some}, order.settings,
                           order.suite->auto_timeout);
    };
    Verdict verdict = run(tests);
    note_missing_language(judge_, order.submission.solution.content, verdict);
    const std::string_view status = name(verdict.status);
    switch (order.detail) {
      case Order::Detail::failure_class:
        return {status, to_json(verdict, Reveal::failure_class)};
      case Order::Detail::summary:
        return {status, summary_document(verdict, problem)};
      case Order::Detail::public_cases: {
        const std::size_t marked = problem ? problem->problem().public_cases : 0;
        return {status, public_document(verdict, tests, order.public_cases.value_or(marked), run)};
      }
      case Order::Detail::full:
        break;
    }
    return {status, to_json(verdict, Reveal::full)};
  } catch (const std::exception&) {
    return Answer::of_exception();
  }
}

}  // namespace proctor::request
