#include "features/review/environments/model_reply.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/value/json.h"

namespace proctor::review {
namespace {

constexpr std::size_t most_starts_tried = 100;

// The JSON that starts the text, with the two faults that models make most put right: a comma
// before a bracket, and a raw line break in a string. If it is cut off, it is closed after the last
// whole item of its outer two levels.
std::string mend(std::string_view text) {
  std::string out, closers, last_whole;
  std::size_t whole_size = 0;
  bool in_string = false, escaped = false;
  for (const char c : text) {
    if (in_string) {
      out += c == '\n' ? "\\n" : c == '\t' ? "\\t" : c == '\r' ? "" : std::string(1, c);
      in_string = escaped || c != '"';
      escaped = !escaped && c == '\\';
      continue;
    }
    const bool closes = c == '}' || c == ']';
    if (closes) {
      if (trim_end(out).ends_with(',')) out.resize(trim_end(out).size() - 1);
      closers.erase(0, 1);
    }
    if (c == '{' || c == '[') closers.insert(0, c == '{' ? "}" : "]");
    in_string = c == '"';
    out += c;
    if (closers.empty()) return out;
    if ((closes || c == ',') && (closers == "}" || closers == "]" || closers == "]}")) {
      whole_size = out.size() - (closes ? 0 : 1);
      last_whole = closers;
    }
  }
  return out.substr(0, whole_size) + last_whole;
}

bool is_finding(const Value& value) {
  return value.is_map() && !typed_fields(value)["line"].is_null();
}

// Of a finding with a category or severity of its own invention, the rest is still of use.
std::optional<ReviewFinding> usable_finding(const Value& value) {
  if (!value.is_map()) return std::nullopt;
  Value::Map usable;
  for (const auto& entry : value.entries()) {
    try {
      read_finding(typed_fields(Value::Map{entry}));
      usable.push_back(entry);
    } catch (const InputError&) {
      continue;
    }
  }
  ReviewFinding finding = read_finding(typed_fields(usable));
  if (finding.title.empty() && finding.rationale.empty()) return std::nullopt;
  return finding;
}

std::optional<Action> action_of(const Value& value) {
  Action action;
  Value findings = value;
  if (value.is_map() && !is_finding(value)) {
    if (value["action"].is_map()) return action_of(value["action"]);
    const FieldReader fields = typed_fields(value);
    findings = fields["findings"];
    const Value& patch = fields["patched_code"];
    if (findings.is_null() && fields["operation"].is_null() && patch.is_null()) return std::nullopt;
    if (patch.is_string() && !trim(patch.text()).empty()) action.patch = patch.text();
    try {
      action.operation = read_action(Value::Map{{"operation", fields["operation"]}}).operation;
    } catch (const InputError&) {
      action.operation = Operation::submit_findings;
    }
  } else if (value.is_sequence() && (value.items().empty() || !is_finding(value.at(0)))) {
    return std::nullopt;
  }
  for (const Value& item : findings.is_sequence() ? findings.items() : Value::List{findings}) {
    if (std::optional<ReviewFinding> finding = usable_finding(item))
      action.findings.push_back(*finding);
  }
  return action;
}

}  // namespace

const std::string_view finding_format =
    R"({"title": "...", "line": 1, "category": "security|bug|performance|maintainability|style|)"
    R"(testing", "severity": "critical|warning|info", "rationale": "what is wrong, and why", )"
    R"("recommendation": "how to fix it"})";

std::string numbered(std::string_view code) {
  std::string text;
  std::size_t number = 0;
  for (const std::string_view line : split(trim_end(code), '\n')) {
    text += cat(++number, " | ", line, '\n');
  }
  return text;
}

std::optional<Action> action_in_reply(std::string_view reply) {
  constexpr std::string_view end_of_thought = "</think>";
  if (const std::size_t end = reply.rfind(end_of_thought); end != std::string_view::npos) {
    reply.remove_prefix(end + end_of_thought.size());
  }
  std::size_t start = reply.find_first_of("{[");
  for (std::size_t tried = 0; tried < most_starts_tried && start != std::string_view::npos;
       ++tried, start = reply.find_first_of("{[", start + 1)) {
    try {
      if (auto action = action_of(json::parse(mend(reply.substr(start))))) return action;
    } catch (const ValueError&) {
      continue;
    }
  }
  return std::nullopt;
}

}  // namespace proctor::review
