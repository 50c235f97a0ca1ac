#include "features/challenge/packing.h"

#include "core/value/fields.h"

namespace proctor::challenge {
namespace {

Value boxed(const std::optional<Value>& value) {
  return value ? Value::List{*value} : Value::List{};
}

std::optional<Value> unboxed(const Value& box) {
  return box.items().empty() ? std::nullopt : std::optional(box.at(0));
}

Status status_in(const Value& value) {
  const std::optional<Status> status = status_named(value.text());
  if (!status) throw ValueError("unknown status " + value.text());
  return *status;
}

Bytes bytes_in(const Value& value) { return {static_cast<std::uint64_t>(value.integer())}; }

}  // namespace

Value pack(const Verdict& verdict) {
  Value::List cases;
  for (const CaseResult& one : verdict.cases) {
    cases.emplace_back(Value::List{one.name, name(one.status), boxed(one.input),
                                   boxed(one.expected), boxed(one.got), one.message, one.traceback,
                                   one.integrity == Integrity::sealed, one.skipped});
  }
  return Value::Map{{"status", name(verdict.status)},
                    {"cases", cases},
                    {"message", verdict.message},
                    {"notes", Value::strings(verdict.notes)},
                    {"integrity", static_cast<int>(verdict.integrity)},
                    {"isolation", static_cast<int>(verdict.isolation)},
                    {"output", Value::bytes(verdict.output)},
                    {"errors", Value::bytes(verdict.errors)},
                    {"cpu", verdict.cpu.count()},
                    {"wall", verdict.wall.count()},
                    {"memory", verdict.peak_memory.count},
                    {"language", verdict.language},
                    {"toolchain", verdict.toolchain},
                    {"solution", verdict.solution_sha256},
                    {"tests", verdict.tests_sha256},
                    {"settings", verdict.settings_sha256},
                    {"signals", to_json(verdict.signals, Reveal::full)}};
}

Verdict unpack_verdict(const Value& packed) {
  const auto integrity = static_cast<Integrity>(packed["integrity"].integer());
  std::vector<CaseResult> cases;
  for (const Value& one : packed["cases"].items()) {
    cases.push_back({one.at(0).text(), status_in(one.at(1)), unboxed(one.at(2)), unboxed(one.at(3)),
                     unboxed(one.at(4)), one.at(5).text(), one.at(6).text()});
    // Version 0.1.0 stored seven items, and an integrity for the whole verdict only.
    const bool is_whole = one.items().size() > 7;
    const bool sealed = is_whole ? one.at(7).boolean() : integrity == Integrity::sealed;
    cases.back().integrity = sealed ? Integrity::sealed : Integrity::shared;
    cases.back().skipped = is_whole && one.at(8).boolean();
  }
  const FieldReader added(packed);
  std::vector<Signal> signals;
  for (const Value& signal : added.list("signals")) {
    signals.push_back({signal["kind"].text(), signal["detail"].text()});
  }
  return {.status = status_in(packed["status"]),
          .cases = std::move(cases),
          .message = packed["message"].text(),
          .notes = packed["notes"].texts(),
          .integrity = integrity,
          .isolation = static_cast<sandbox::Isolation>(packed["isolation"].integer()),
          .output = packed["output"].text(),
          .errors = packed["errors"].text(),
          .cpu = Seconds(packed["cpu"].real()),
          .wall = Seconds(packed["wall"].real()),
          .peak_memory = bytes_in(packed["memory"]),
          .language = packed["language"].text(),
          .toolchain = packed["toolchain"].text(),
          .solution_sha256 = packed["solution"].text(),
          .tests_sha256 = packed["tests"].text(),
          .settings_sha256 = added.text("settings").value_or(""),
          .signals = std::move(signals)};
}

Value pack(const RunSettings& settings) {
  return Value::List{settings.timeout.count(), settings.memory.count,
                     settings.integrity ? Value(static_cast<int>(*settings.integrity)) : Value(),
                     settings.fail_fast, settings.describe_passed};
}

RunSettings unpack_settings(const Value& packed) {
  RunSettings settings{.timeout = Seconds(packed.at(0).real()),
                       .memory = bytes_in(packed.at(1)),
                       .fail_fast = packed.at(3).boolean(),
                       .describe_passed = packed.at(4).boolean()};
  if (!packed.at(2).is_null()) settings.integrity = static_cast<Integrity>(packed.at(2).integer());
  return settings;
}

}  // namespace proctor::challenge
