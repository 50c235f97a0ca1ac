#include "features/eval/outcome.h"

#include "core/base/text.h"
#include "core/value/json.h"
#include "services/dataset/summary.h"

namespace proctor {

Outcome outcome_of(const Verdict& verdict) {
  return {verdict.status, verdict.integrity, result_text(verdict), verdict.wall};
}

Outcome judge_error(std::string_view cause) {
  return {.result = "judge error: " + shorten(cause, 400)};
}

bool is_outcome_field(std::string_view name) {
  return name == "passed" || name == "status" || name == "integrity" || name == "result";
}

std::string result_line(std::string_view sample, const Outcome& outcome) {
  const std::string added = json::write(
      Value::Map{{"passed", outcome.status == Status::passed},
                 {"status", outcome.status ? name(*outcome.status) : "judge_error"},
                 {"integrity", outcome.status ? Value(name(outcome.integrity)) : Value()},
                 {"result", outcome.result}});
  return cat(sample.substr(0, sample.size() - 1), ", ", added.substr(1), '\n');
}

std::optional<Outcome> outcome_in(const Value& result, std::string_view sample) {
  Value::Map own = result.entries();
  std::erase_if(own, [](const auto& entry) { return is_outcome_field(entry.first.text()); });
  const Value &status = result["status"], &integrity = result["integrity"];
  if (json::write(own, json::Dialect::python) != sample) return std::nullopt;
  if (!status.is_string() || !result["result"].is_string()) return std::nullopt;
  const bool sealed = integrity.is_string() && integrity.text() == name(Integrity::sealed);
  return Outcome{status_named(status.text()), sealed ? Integrity::sealed : Integrity::shared,
                 result["result"].text()};
}

}  // namespace proctor
