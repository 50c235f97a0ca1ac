#include "app/cli/verdict_text.h"

#include <algorithm>

#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/language/language.h"
#include "core/value/json.h"
#include "core/value/repr.h"

namespace proctor::cli {
namespace {

constexpr std::size_t most_failures = 10;
constexpr std::size_t most_lines = 20;
constexpr std::size_t longest_value = 600;
constexpr std::size_t label_width = 10;

std::string row(std::string_view label, std::string_view text) {
  if (text.empty()) return "";
  const std::vector<std::string_view> lines = split(trim_end(text), '\n');
  std::string out;
  for (std::size_t at = 0; at < std::min(lines.size(), most_lines); ++at) {
    out += cat("  ", paint(Colour::dim, padded(at == 0 ? label : "", label_width)),
               printable(shorten(trim_end(lines[at]), longest_value)), '\n');
  }
  if (lines.size() > most_lines) {
    out += row("", cat("… and ", lines.size() - most_lines, " more lines"));
  }
  return out;
}

std::string value_row(std::string_view label, const std::optional<Value>& value,
                      const Verdict& verdict) {
  if (!value) return "";
  if (value->kind() == Value::Kind::opaque) return row(label, repr(*value, longest_value));
  const auto show = language_named(verdict.language).show;
  return row(label, show != nullptr ? show(*value) : json::write(*value));
}

std::string failure_text(const CaseResult& result, const Verdict& verdict) {
  return cat(paint(Colour::red, "✗ "), paint(Colour::bold, printable(result.name)), "  ",
             paint(Colour::red, name(result.status)), '\n',
             value_row("input", result.input, verdict),
             value_row("expected", result.expected, verdict), value_row("got", result.got, verdict),
             row("why", result.message), row("at", result.traceback), '\n');
}

std::string integrity_text(const Verdict& verdict) {
  const bool partly = verdict.integrity == Integrity::shared && verdict.sealed_cases() > 0;
  return cat(name(verdict.integrity), partly ? cat(" (", verdict.sealed_cases(), " sealed)") : "");
}

}  // namespace

std::string details(const Verdict& verdict) {
  std::string out;
  std::size_t failures = 0;
  for (const CaseResult& result : verdict.cases) {
    if (result.status == Status::passed || result.status == Status::not_run) continue;
    if (++failures <= most_failures) out += failure_text(result, verdict);
  }
  if (failures > most_failures) {
    out += cat("… and ", failures - most_failures, " more failures; --json lists them all\n\n");
  }
  std::string rest =
      row("why", verdict.message) + row("stdout", verdict.output) + row("stderr", verdict.errors);
  for (const std::string& note : verdict.notes) rest += row("note", note);
  for (const Signal& signal : verdict.signals)
    rest += row("signal", cat(signal.kind, ": ", signal.detail));
  return rest.empty() ? out : cat(out, rest, '\n');
}

std::string verdict_text(const Verdict& verdict, Reveal reveal) {
  const bool passed = verdict.status == Status::passed;
  const auto not_run = std::ranges::count(verdict.cases, Status::not_run, &CaseResult::status);
  return cat(
      reveal == Reveal::full ? details(verdict) : "",
      paint(passed ? Colour::green : Colour::red, cat(passed ? "✓ " : "✗ ", name(verdict.status))),
      "  ", verdict.passed(), '/', verdict.cases.size(), " passed",
      not_run > 0 ? cat(", ", not_run, " not run") : "",
      verdict.skipped() > 0 ? cat(", ", verdict.skipped(), " of them skipped") : "", "  ",
      paint(Colour::dim,
            cat(integrity_text(verdict), " · ", name(verdict.isolation), " · ", verdict.toolchain,
                " · ", fixed(verdict.wall.count() * 1000, 0), " ms")),
      '\n');
}

}  // namespace proctor::cli
