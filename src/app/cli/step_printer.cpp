#include "app/cli/step_printer.h"

#include <unistd.h>

#include <algorithm>

#include "app/cli/terminal.h"
#include "core/base/fd.h"
#include "core/base/text.h"

namespace proctor::cli {
namespace {

constexpr std::size_t most_lines = 30;
constexpr std::size_t longest_line = 400;

}  // namespace

agent::Hooks StepPrinter::hooks() {
  return {.on_step = [this](const Value& step) { on_step(step); },
          .on_event = [this](const Value& event) { on_event(event); },
          .on_retry =
              [](const std::string& cause, Seconds delay) {
                print_error(cat(cause, "; trying again in ", fixed(delay.count(), 1), " s"));
              }};
}

void StepPrinter::heading(std::string_view text) const {
  write(aside_ ? printable(text) : paint(Colour::bold, printable(text)));
}

void StepPrinter::on_event(const Value& event) {
  const std::string& type = event["type"].text();
  if (type == "thought") block("» ", event["text"].text(), false);
  if (type == "exec") block("$ ", event["command"].text(), false);
  if (type != "output") return;
  const std::string pending = unfinished_ + event["data"].text();
  std::vector<std::string_view> lines = split(pending, '\n');
  unfinished_ = shorten(lines.back(), 2 * longest_line);
  lines.pop_back();
  for (const std::string_view line : lines) output_line(line);
}

void StepPrinter::on_step(const Value& step) {
  if (step["type"].text() != "tool") return block("» ", step["text"].text(), false);
  if (!unfinished_.empty()) output_line(std::exchange(unfinished_, ""));
  if (output_lines_ > most_lines) block("  │ ", "…", true);
  output_lines_ = 0;
  const Value& exit_code = step["shell"]["exitCode"];
  if (step["shell"].is_null()) {
    block("  ! ", step["output"].text(), true);
  } else if (exit_code.is_null() || exit_code.integer() != 0) {
    block("  └ ", split(step["output"].text(), '\n').back(), true);
  }
}

void StepPrinter::output_line(std::string_view line) {
  if (++output_lines_ <= most_lines) block("  │ ", line, true);
}

// Every line is marked or indented, so that a model cannot write one that looks like proctor's.
void StepPrinter::block(std::string_view mark, std::string_view text, bool dim) const {
  const std::vector<std::string_view> lines = split(trim_end(text), '\n');
  for (std::size_t at = 0; at < std::min(lines.size(), most_lines); ++at) {
    const std::string line =
        cat(at == 0 ? mark : "  ", printable(shorten(trim_end(lines[at]), longest_line)));
    write(dim && !aside_ ? paint(Colour::dim, line) : line);
  }
  if (lines.size() > most_lines) write(cat("  … and ", lines.size() - most_lines, " more lines"));
}

void StepPrinter::write(std::string_view line) const {
  write_all(aside_ ? STDERR_FILENO : STDOUT_FILENO, cat(line, '\n'));
}

}  // namespace proctor::cli
