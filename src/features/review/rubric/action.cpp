#include "features/review/rubric/action.h"

#include <algorithm>
#include <span>

#include "core/base/text.h"

namespace proctor::review {
namespace {

constexpr std::size_t most_findings = 2000;
constexpr std::int64_t last_line = 10'000'000;

// In the order of each enum: the name, then its synonyms.
constexpr std::string_view categories[] = {"security vulnerability sec",
                                           "bug bugs correctness logic error reliability",
                                           "performance perf efficiency",
                                           "maintainability readability design quality",
                                           "style formatting",
                                           "testing test tests"};
constexpr std::string_view severities[] = {"critical high error blocker severe major fatal",
                                           "warning warn medium moderate",
                                           "info low minor note information informational nit "
                                           "suggestion trivial"};
constexpr std::string_view operations[] = {"submit_findings", "request_hint", "finalize finalise"};

template <typename Choice>
std::string_view name_in(std::span<const std::string_view> table, Choice choice) {
  const std::string_view names = table[static_cast<std::size_t>(choice)];
  return names.substr(0, names.find(' '));
}

template <typename Choice>
Choice read_choice(const FieldReader& fields, std::string_view key,
                   std::span<const std::string_view> table, Choice otherwise) {
  const std::optional<std::string> given = fields.text(key);
  if (!given) return otherwise;
  const std::string wanted = lower(trim(*given));
  for (std::size_t index = 0; index < table.size(); ++index) {
    if (name_in(table, index) == wanted || std::ranges::count(split(table[index], ' '), wanted)) {
      return static_cast<Choice>(index);
    }
  }
  std::vector<std::string> names;
  names.reserve(table.size());
  for (std::size_t index = 0; index < table.size(); ++index) {
    names.emplace_back(name_in(table, index));
  }
  fields.reject(key,
                cat("must be one of ", join(names, ", "), ", not '", shorten(*given, 80), '\''));
}

}  // namespace

std::string_view name(Category category) { return name_in(categories, category); }
std::string_view name(Severity severity) { return name_in(severities, severity); }
std::string_view name(Operation operation) { return name_in(operations, operation); }

Category read_category(const FieldReader& fields) {
  return read_choice(fields, "category", categories, Category::bug);
}

Severity read_severity(const FieldReader& fields) {
  return read_choice(fields, "severity", severities, Severity::warning);
}

ReviewFinding read_finding(const FieldReader& fields) {
  return {.title = fields.text("title").value_or(""),
          .line = fields.whole("line", 1, last_line).value_or(0),
          .category = read_category(fields),
          .severity = read_severity(fields),
          .rationale = fields.text("rationale").value_or(""),
          .recommendation = fields.text("recommendation").value_or(""),
          .rule_id = fields.text("rule_id").value_or("")};
}

Action read_action(const Value& body) {
  const FieldReader fields = typed_fields(body);
  fields.allow_only({"operation", "findings", "patched_code", "note", "metadata"});
  fields.text("note");
  Action action{
      .operation = read_choice(fields, "operation", operations, Operation::submit_findings),
      .patch = fields.text("patched_code")};
  if (action.patch && trim(*action.patch).empty()) action.patch.reset();

  const Value::List findings = fields.list("findings");
  if (findings.size() > most_findings) {
    fields.reject("findings", cat("may hold at most ", most_findings));
  }
  for (const Value& finding : findings) {
    action.findings.push_back(
        read_finding(typed_fields(finding, cat("findings[", action.findings.size(), ']'))));
  }
  return action;
}

Value::Map to_json(const ReviewFinding& finding) {
  return {{"title", finding.title},
          {"line", finding.line > 0 ? Value(finding.line) : Value()},
          {"category", name(finding.category)},
          {"severity", name(finding.severity)},
          {"rationale", finding.rationale},
          {"recommendation", finding.recommendation},
          {"rule_id", finding.rule_id.empty() ? Value() : Value(finding.rule_id)}};
}

Value to_json(const Action& action) {
  Value::List findings;
  for (const ReviewFinding& finding : action.findings) findings.emplace_back(to_json(finding));
  return Value::Map{{"operation", name(action.operation)},
                    {"findings", std::move(findings)},
                    {"patched_code", action.patch ? Value(*action.patch) : Value()}};
}

}  // namespace proctor::review
