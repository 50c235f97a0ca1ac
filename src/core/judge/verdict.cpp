#include "core/judge/verdict.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.h"
#include "core/value/json.h"
#include "core/value/repr.h"

namespace proctor {
namespace {

constexpr std::array<std::string_view, 10> status_names = {
    "passed",       "wrong_answer", "runtime_error", "compile_error", "time_limit",
    "memory_limit", "output_limit", "incomplete",    "tampered",      "not_run"};

constexpr std::ptrdiff_t most_signals_of_a_kind = 3;
constexpr std::size_t most_signals = 32;

Value text_or_null(const std::string& text) { return text.empty() ? Value() : Value(text); }

double milliseconds(Seconds time) { return std::round(time.count() * 1e4) / 10; }

// JSON writes a set or a tuple as a list, and any key as a string.
Value hidden_difference(const CaseResult& result) {
  if (result.status != Status::wrong_answer || !result.expected || !result.got) return {};
  const std::string expected = repr(*result.expected, 500), got = repr(*result.got, 500);
  if (expected == got || json::write(*result.expected) != json::write(*result.got)) return {};
  return cat("expected ", expected, ", got ", got);
}

Value to_json(const CaseResult& result) {
  return Value::Map{{"name", result.name},
                    {"status", name(result.status)},
                    {"integrity", name(result.integrity)},
                    {"skipped", result.skipped},
                    {"input", result.input.value_or(Value())},
                    {"expected", result.expected.value_or(Value())},
                    {"got", result.got.value_or(Value())},
                    {"difference", hidden_difference(result)},
                    {"message", text_or_null(result.message)},
                    {"traceback", text_or_null(result.traceback)}};
}

}  // namespace

std::size_t Verdict::passed() const {
  return static_cast<std::size_t>(std::ranges::count(cases, Status::passed, &CaseResult::status));
}

std::size_t Verdict::skipped() const {
  return static_cast<std::size_t>(std::ranges::count(cases, true, &CaseResult::skipped));
}

std::size_t Verdict::sealed_cases() const {
  return static_cast<std::size_t>(
      std::ranges::count(cases, Integrity::sealed, &CaseResult::integrity));
}

void Verdict::signal(std::string_view kind, std::string_view detail) {
  Signal seen{shorten(kind, 60), shorten(detail, 400)};
  if (signals.size() < most_signals && std::ranges::count(signals, seen) == 0 &&
      std::ranges::count(signals, seen.kind, &Signal::kind) < most_signals_of_a_kind) {
    signals.push_back(std::move(seen));
  }
}

bool Verdict::has(Status wanted) const {
  return status == wanted || std::ranges::count(cases, wanted, &CaseResult::status) > 0;
}

const CaseResult* Verdict::first_failure() const {
  for (const CaseResult& result : cases) {
    if (result.status != Status::passed && result.status != Status::not_run) return &result;
  }
  return nullptr;
}

std::string_view name(Status status) { return status_names.at(static_cast<std::size_t>(status)); }

std::string_view name(Integrity integrity) {
  return integrity == Integrity::sealed ? "sealed" : "shared";
}

std::optional<Status> status_named(std::string_view name) {
  const auto* found = std::ranges::find(status_names, name);
  if (found == status_names.end()) return std::nullopt;
  return static_cast<Status>(found - status_names.begin());
}

Value to_json(const std::vector<Signal>& signals, Reveal reveal) {
  Value::List listed;
  for (auto signal = signals.begin(); signal != signals.end(); ++signal) {
    if (reveal == Reveal::full) {
      listed.emplace_back(Value::Map{{"kind", signal->kind}, {"detail", signal->detail}});
    } else if (std::ranges::find(signals, signal->kind, &Signal::kind) == signal) {
      listed.emplace_back(Value::Map{{"kind", signal->kind}, {"detail", nullptr}});
    }
  }
  return listed;
}

Value to_json(const Verdict& verdict, Reveal reveal) {
  const Verdict blank;
  const Verdict& detail = reveal == Reveal::full ? verdict : blank;
  Value::List cases;
  for (const CaseResult& result : detail.cases) cases.push_back(to_json(result));
  const Value usage = Value::Map{{"cpu_ms", milliseconds(verdict.cpu)},
                                 {"wall_ms", milliseconds(verdict.wall)},
                                 {"peak_memory_bytes", verdict.peak_memory.count}};
  Value::Map digests{{"solution", verdict.solution_sha256}, {"tests", verdict.tests_sha256}};
  if (!verdict.settings_sha256.empty()) digests.emplace_back("settings", verdict.settings_sha256);
  return Value::Map{{"schema", 1},
                    {"status", name(verdict.status)},
                    {"passed", verdict.passed()},
                    {"total", verdict.cases.size()},
                    {"integrity", name(verdict.integrity)},
                    {"skipped", verdict.skipped()},
                    {"sealed_cases", verdict.sealed_cases()},
                    {"signals", to_json(verdict.signals, reveal)},
                    {"isolation", name(verdict.isolation)},
                    {"message", text_or_null(detail.message)},
                    {"notes", Value::strings(detail.notes)},
                    {"cases", std::move(cases)},
                    {"stdout", detail.output},
                    {"stderr", detail.errors},
                    {"usage", usage},
                    {"language", verdict.language},
                    {"toolchain", verdict.toolchain},
                    {"sha256", std::move(digests)}};
}

}  // namespace proctor
