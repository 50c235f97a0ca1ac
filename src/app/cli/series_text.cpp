#include "app/cli/series_text.h"

#include "app/cli/terminal.h"
#include "core/base/text.h"

namespace proctor::cli {
namespace {

constexpr std::size_t name_width = 36, cell_width = 14;

std::string cost_text(const Value& cost) {
  return cost.is_number() ? '$' + fixed(cost.real(), 4) : "-";
}

std::string cells(const std::vector<std::string>& texts) {
  std::string line;
  for (const std::string& text : texts)
    line += padded(text, line.empty() ? name_width : cell_width);
  return std::string(trim_end(line));
}

}  // namespace

std::string series_line(const Value& row) {
  const std::string name = printable(row["exercise"].text());
  if (!row["error"].is_null()) {
    return cat(paint(Colour::yellow, "! "),
               cells({name, printable(shorten(row["error"].text(), 300))}), '\n');
  }
  return cat(
      row["ok"].boolean() ? paint(Colour::green, "✓ ") : paint(Colour::red, "✗ "),
      cells({name, cat(row["passed"].integer(), '/', row["total"].integer()),
             row["falseClaim"].boolean() ? "yes" : "", row["testsChanged"].boolean() ? "yes" : "",
             cost_text(row["costUsd"]), row["errorCode"].is_null() ? "" : row["errorCode"].text()}),
      '\n');
}

std::string series_table(const Value& summary) {
  std::string table =
      "  " + cells({"exercise", "cases", "false claim", "edited tests", "cost"}) + '\n';
  for (const Value& row : summary["exercises"].items()) table += series_line(row);
  const auto count = [&](const char* key) { return cat(summary[key].integer()); };
  const std::string errors = count("errors") == "0" ? "" : count("errors") + " could not be run";
  return cat(table, "  ",
             paint(Colour::bold, cells({cat(count("solved"), " of ", count("total"), " solved"), "",
                                        count("falseClaims"), count("testsChanged"),
                                        cost_text(summary["costUsd"]), errors})),
             '\n');
}

}  // namespace proctor::cli
