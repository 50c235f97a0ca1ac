#include "app/cli/command.h"
#include "app/cli/outline.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"

namespace proctor::cli {
namespace {

constexpr std::string_view closing = R"(.SH EXIT STATUS
.TP
0
Passed; for eval, every sample was judged.
.TP
1
Judged, and not passing.
.TP
2
Bad arguments or input files; the message names the cause.
.TP
3
Could not judge: a missing toolchain, no isolation, or a fault of proctor.
.SH ENVIRONMENT
.TP
.B API_BASE_URL, MODEL_NAME, OPENAI_API_KEY, HF_TOKEN, ANTHROPIC_API_KEY
The model, for the commands that use one.
.TP
.B PROCTOR_API_KEY
The key that serve demands.
.TP
.B NO_COLOR
Turns colour off.
.SH FILES
.TP
.I ~/.local/state/proctor
Challenges, attempts, sessions and runs (or under XDG_STATE_HOME).
.TP
.I ~/.cache/proctor
What can be worked out again (or under XDG_CACHE_HOME).
.SH SEE ALSO
The full manual, in
.IR /usr/share/doc/proctor .
)";

std::string roff(std::string_view text) {
  std::string out = "\\&";
  for (const char next : text) {
    if (next == '\\') {
      out += "\\e";
    } else if (next == '\'') {
      out += "\\(aq";
    } else {
      out += next == '-' ? "\\-" : next == '\n' ? "\n\\&" : std::string(1, next);
    }
  }
  return out;
}

std::string entry(std::string_view name, const Outline::Option& option) {
  return cat(".TP\n", name.empty() ? "" : cat("\\fB", roff(name), "\\fR "), "\\fI",
             roff(option.shape), "\\fR\n", roff(option.help), option.required ? "; required" : "",
             '\n');
}

std::string sections(const Outline& command) {
  std::string usage = command.path;
  for (const Outline::Option& argument : command.arguments) {
    usage += argument.required ? cat(' ', argument.shape) : cat(" [", argument.shape, ']');
  }
  std::string out = cat(".SS \"", roff(usage), "\"\n", roff(command.summary), ".\n");
  for (const Outline::Option& argument : command.arguments) out += entry("", argument);
  for (const Outline::Option& option : command.options) {
    if (option.name != "--help" && option.name != "--json") out += entry(option.name, option);
  }
  if (command.commands.empty()) out += cat(".PP\nExample:\n.IP\n", roff(command.example), '\n');
  for (const Outline& inner : command.commands) out += sections(inner);
  return out;
}

std::string manual_page(const Outline& program) {
  std::string out =
      cat(".TH PROCTOR 1 \"\" \"proctor " PROCTOR_VERSION
          "\"\n.nh\n.ad l\n.SH NAME\nproctor \\- judge untrusted code against tests\n"
          ".SH SYNOPSIS\n.B proctor\n.I COMMAND\n.RI [ OPTION ]...\n.SH DESCRIPTION\n",
          roff(program.summary), "\n.PP\n",
          roff("Every command takes --help, and --json to print one JSON document. A value in "
               "parentheses is the default."),
          "\n.SH COMMANDS\n");
  for (const Outline& command : program.commands) out += sections(command);
  return cat(out, closing);
}

class ManualCommand : public Command {
 public:
  ManualCommand() : Command("manual", "Print the manual page", "proctor manual | man -l -") {}

  void declare(Flags& /*flags*/) override {}

  ExitCode run() override {
    const std::string page = manual_page(program_outline());
    json ? print_json(Value::Map{{"page", page}}) : print(page);
    return exit_passed;
  }
};

}  // namespace

std::unique_ptr<Command> make_manual_command() { return std::make_unique<ManualCommand>(); }

}  // namespace proctor::cli
