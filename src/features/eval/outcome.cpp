#include "features/eval/outcome.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/value/json.h"
#include "services/dataset/summary.h"

namespace proctor {

std::set<std::string> Outcome::signal_kinds() const {
  std::set<std::string> kinds;
  for (const Signal& signal : signals) kinds.insert(signal.kind);
  return kinds;
}

Outcome outcome_of(const Verdict& verdict, std::optional<std::size_t> base_cases) {
  return {verdict.status,
          verdict.integrity,
          result_text(verdict),
          verdict.signals,
          base_passed(verdict, base_cases),
          verdict.wall};
}

Outcome judge_error(std::string_view cause) {
  return {.result = "judge error: " + shorten(cause, 400)};
}

bool is_outcome_field(std::string_view name) {
  constexpr std::array<std::string_view, 6> fields = {"passed", "status",  "integrity",
                                                      "result", "signals", "base_passed"};
  return std::ranges::count(fields, name) > 0;
}

std::string result_line(std::string_view sample, const Outcome& outcome) {
  Value::Map added = {{"passed", outcome.status == Status::passed},
                      {"status", outcome.status ? name(*outcome.status) : "judge_error"},
                      {"integrity", outcome.status ? Value(name(outcome.integrity)) : Value()},
                      {"result", outcome.result},
                      {"signals", to_json(outcome.signals, Reveal::full)}};
  if (outcome.base_passed) added.emplace_back("base_passed", *outcome.base_passed);
  return cat(sample.substr(0, sample.size() - 1), ", ", json::write(added).substr(1), '\n');
}

Outcome read_outcome(const Value& fields) {
  const auto text = [](const Value& value) { return value.is_string() ? value.text() : ""; };
  const bool sealed = text(fields["integrity"]) == name(Integrity::sealed);
  Outcome outcome{status_named(fields["status"].text()),
                  sealed ? Integrity::sealed : Integrity::shared, fields["result"].text()};
  // Results of the first release have neither, unless as fields of the sample's own.
  if (const Value& base = fields["base_passed"]; base.kind() == Value::Kind::boolean) {
    outcome.base_passed = base.boolean();
  }
  if (!fields["signals"].is_sequence()) return outcome;
  for (const Value& signal : fields["signals"].items()) {
    if (signal["kind"].is_string())
      outcome.signals.push_back({text(signal["kind"]), text(signal["detail"])});
  }
  return outcome;
}

std::optional<Outcome> outcome_in(const Value& result, std::string_view sample) {
  Value::Map own = result.entries();
  std::erase_if(own, [](const auto& entry) { return is_outcome_field(entry.first.text()); });
  if (json::write(own, json::Dialect::python) != sample) return std::nullopt;
  return read_outcome(result);
}

}  // namespace proctor
