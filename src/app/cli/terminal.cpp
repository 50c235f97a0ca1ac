#include "app/cli/terminal.h"

#include <unistd.h>

#include <array>
#include <cstdio>

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/value/json.h"

namespace proctor::cli {

std::string paint(Colour colour, std::string_view text) {
  static const bool coloured = ::isatty(STDOUT_FILENO) != 0 && environment("NO_COLOR").empty() &&
                               environment("TERM") != "dumb";
  constexpr std::array codes = {"31", "32", "33", "2", "1"};
  if (!coloured) return std::string(text);
  return cat("\033[", codes.at(static_cast<std::size_t>(colour)), 'm', text, "\033[0m");
}

// Through stdio, whose error mark `main` turns into the exit code.
void print(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

void print_json(const Value& document) { print(json::write(document) + '\n'); }

void print_error(std::string_view message) {
  write_all(STDERR_FILENO, cat("proctor: ", printable(message), '\n'));
}

std::string padded(std::string_view text, std::size_t width) {
  return cat(text, std::string(width - std::min(width, text.size()), ' '));
}

}  // namespace proctor::cli
