#include "cli/command.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "cli/terminal.h"

namespace proctor::cli {
namespace {

std::vector<std::unique_ptr<Command>> make_commands() {
  std::vector<std::unique_ptr<Command>> commands;
  commands.push_back(make_run_command());
  commands.push_back(make_eval_command());
  commands.push_back(make_audit_command());
  commands.push_back(make_signatures_command());
  commands.push_back(make_serve_command());
  commands.push_back(make_doctor_command());
  return commands;
}

ExitCode report(ExitCode code, std::string_view message, bool json) {
  print_error(message);
  if (json) {
    print_json(Value::Map{{"schema", 1},
                          {"status", code == exit_bad_input ? "bad_input" : "judge_error"},
                          {"message", message}});
  }
  return code;
}

}  // namespace

void Flags::required(const char* name, const char* shape, std::string& into, const char* help) {
  app_.add_option(name, into, help)->type_name(shape)->required();
}

void Flags::option(const char* name, const char* shape, std::optional<std::string>& into,
                   const char* help) {
  app_.add_option_function<std::string>(
          name, [&into](const std::string& value) { into = value; }, help)
      ->type_name(shape)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

void Flags::repeated(const char* name, const char* shape, std::vector<std::string>& into,
                     const char* help) {
  app_.add_option(name, into, help)->type_name(shape);
}

void Flags::toggle(const char* name, bool& into, const char* help) {
  app_.add_flag(name, into, help);
}

ExitCode dispatch(int argc, char** argv) {
  CLI::App app("Runs code against tests, and returns a verdict that the code cannot forge.",
               "proctor");
  app.set_version_flag("--version", "proctor " PROCTOR_VERSION);
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(34);
  const auto commands = make_commands();
  for (const auto& command : commands) {
    CLI::App& options = *app.add_subcommand(command->name, command->summary);
    Flags flags(options);
    command->declare(flags);
    flags.toggle("--json", command->json, "Print one JSON document");
    options.footer(cat("Example:\n  ", command->example));
  }
  app.footer(cat("Example:\n  ", commands.front()->example));

  const bool json = std::count(argv, argv + argc, std::string_view("--json")) > 0;
  try {
    app.parse(argc, argv);
    for (const auto& command : commands) {
      if (app.got_subcommand(command->name)) return command->run();
    }
    print_error("name a command\n\n" + app.help());
    return exit_bad_input;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return exit_passed;
  } catch (const CLI::ParseError& error) {
    return report(exit_bad_input, cat(error.what(), " (see --help)"), json);
  } catch (const InputError& error) {
    return report(exit_bad_input, error.what(), json);
  } catch (const std::exception& error) {
    return report(exit_cannot_judge, error.what(), json);
  }
}

}  // namespace proctor::cli
