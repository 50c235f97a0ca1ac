#include "app/cli/command.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "app/cli/outline.h"
#include "app/cli/terminal.h"
#include "core/base/error.h"
#include "core/base/text.h"

namespace proctor::cli {
namespace {

std::vector<std::unique_ptr<Command>> make_commands() {
  std::vector<std::unique_ptr<Command>> commands;
  commands.push_back(make_run_command());
  commands.push_back(make_eval_command());
  commands.push_back(make_compare_command());
  commands.push_back(make_audit_command());
  commands.push_back(make_signatures_command());
  commands.push_back(make_challenge_command());
  commands.push_back(make_solve_command());
  commands.push_back(make_check_command());
  commands.push_back(make_serve_command());
  commands.push_back(make_pipe_command());
  commands.push_back(make_mcp_command());
  commands.push_back(make_review_command());
  commands.push_back(make_infer_command());
  commands.push_back(make_doctor_command());
  commands.push_back(make_completion_command());
  commands.push_back(make_manual_command());
  return commands;
}

using Commands = std::vector<std::unique_ptr<Command>>;

constexpr const char* purpose =
    "Runs code against tests, and returns a verdict that the code cannot forge.";

void add_commands(CLI::App& app, const Commands& commands) {
  app.require_subcommand(0, 1);
  for (const auto& command : commands) {
    CLI::App& options = *app.add_subcommand(command->name, command->summary);
    Flags flags(options);
    command->declare(flags);
    flags.toggle("--json", command->json, "Print one JSON document");
    options.footer(cat("Example:\n  ", command->example));
    add_commands(options, command->subcommands);
  }
}

void declare_program(CLI::App& app, const Commands& commands) {
  app.set_version_flag("--version", "proctor " PROCTOR_VERSION);
  app.get_formatter()->column_width(34);
  add_commands(app, commands);
  app.footer(cat("Example:\n  ", commands.front()->example));
}

Command* chosen(const CLI::App& app, const Commands& commands) {
  for (const auto& command : commands) {
    if (!app.got_subcommand(command->name)) continue;
    Command* inner = chosen(*app.get_subcommand(command->name), command->subcommands);
    if (inner == nullptr) return command.get();
    inner->json = inner->json || command->json;
    return inner;
  }
  return nullptr;
}

Outline outline_of(const CLI::App& app, const Commands& commands, const std::string& path) {
  Outline outline{app.get_name(), path, app.get_description()};
  for (const CLI::Option* option : app.get_options()) {
    (option->get_positional() ? outline.arguments : outline.options)
        .push_back({option->get_name(),
                    option->get_expected_min() > 0 ? option->get_type_name() : "",
                    option->get_description(), option->get_required()});
  }
  for (const auto& command : commands) {
    outline.commands.push_back(outline_of(*app.get_subcommand(command->name), command->subcommands,
                                          cat(path, ' ', command->name)));
    outline.commands.back().example = command->example;
  }
  return outline;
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

Outline program_outline() {
  CLI::App app(purpose, "proctor");
  const Commands commands = make_commands();
  declare_program(app, commands);
  return outline_of(app, commands, app.get_name());
}

ExitCode dispatch(int argc, char** argv) {
  CLI::App app(purpose, "proctor");
  Commands commands = make_commands();
  // Declaring every command's flags would take a millisecond of each run.
  const auto is_other = [&](const auto& command) {
    return argc < 2 || std::string_view(argv[1]) != command->name;
  };
  if (!std::ranges::all_of(commands, is_other)) std::erase_if(commands, is_other);
  declare_program(app, commands);

  const bool json = std::count(argv, argv + argc, std::string_view("--json")) > 0;
  try {
    app.parse(argc, argv);
    if (Command* command = chosen(app, commands)) return command->run();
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
