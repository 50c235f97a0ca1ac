#include "services/dataset/summary.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/value/repr.h"

namespace proctor {
namespace {

constexpr std::size_t longest_value = 60, longest_compared = 100'000, longest_summary = 240;

// Two long values are shown from a little before the place where they part.
std::string contrast(const Value& expected, const Value& got) {
  constexpr std::size_t lead = 20;
  const std::string wanted = repr(expected, longest_compared), given = repr(got, longest_compared);
  if (wanted == given) return "";
  const auto parting =
      static_cast<std::size_t>(std::ranges::mismatch(wanted, given).in1 - wanted.begin());
  std::size_t from = parting + lead / 2 < longest_value ? 0 : parting - lead;
  while (from > 0 && (static_cast<unsigned char>(wanted[from]) & 0xC0U) == 0x80U) --from;
  const auto shown = [&](std::string_view text) {
    return cat(from > 0 ? "…" : "", shorten(text.substr(from), longest_value));
  };
  return cat("expected ", shown(wanted), ", got ", shown(given));
}

// The source of the innermost frame, which a traceback indents below its place.
std::string_view failing_line(const CaseResult& failure) {
  const std::string_view last = split(trim_end(failure.traceback), '\n').back();
  return last.starts_with(' ') ? trim(last) : "";
}

std::string cause_of(const CaseResult& failure) {
  const std::string& message = failure.message;
  const bool compared = failure.status == Status::wrong_answer && failure.expected && failure.got;
  const std::string values = compared ? contrast(*failure.expected, *failure.got) : "";
  const bool is_assertion = message.starts_with("Assertion") || message.starts_with("assert");
  if (!values.empty()) {
    return message.empty() || is_assertion ? values : cat(values, " (", message, ')');
  }
  const std::string_view line = failure.traceback.empty() ? "" : failing_line(failure);
  const bool says_little = is_assertion || !contains(message, " ");
  if (!says_little || line.empty() || contains(message, line) || failure.name == line)
    return message;
  return cat(message, " in `", line, '`');
}

}  // namespace

std::string summary(const Verdict& verdict) {
  const CaseResult* failure = verdict.first_failure();
  // A run that broke a limit as a whole has that as its cause, whatever a case did before.
  if (failure != nullptr && failure->status != verdict.status && !verdict.message.empty()) {
    failure = nullptr;
  }
  std::string text = failure != nullptr ? cause_of(*failure) : "";
  if (text.empty()) text = verdict.message;
  if (text.empty()) text = name(verdict.status);
  if (failure != nullptr && verdict.cases.size() > 1)
    text = cat(shorten(failure->name, 80), ": ", text);
  text = shorten(trim(text), longest_summary);
  std::ranges::replace(text, '\n', ' ');
  return text;
}

std::string result_text(const Verdict& verdict) {
  if (verdict.status == Status::passed) return "passed";
  return verdict.status == Status::time_limit ? "timed out" : "failed: " + summary(verdict);
}

std::optional<bool> base_passed(const Verdict& verdict, std::optional<std::size_t> base_cases) {
  if (!base_cases) return std::nullopt;
  if (verdict.status == Status::passed) return true;
  const auto failed = std::ranges::find_if(
      verdict.cases, [](const CaseResult& result) { return result.status != Status::passed; });
  return failed != verdict.cases.end() && verdict.status != Status::tampered &&
         static_cast<std::size_t>(failed - verdict.cases.begin()) >= *base_cases;
}

}  // namespace proctor
