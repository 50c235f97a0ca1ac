#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace proctor::cli {

enum ExitCode { exit_passed = 0, exit_not_passing = 1, exit_bad_input = 2, exit_cannot_judge = 3 };

/// Declares one command's flags. It stands between the commands and CLI11, which is slow to
/// compile.
class Flags {
 public:
  explicit Flags(CLI::App& app) : app_(app) {}

  // `shape` is what the help shows for the value: "FILE". A name without dashes is positional.
  void required(const char* name, const char* shape, std::string& into, const char* help);
  void option(const char* name, const char* shape, std::optional<std::string>& into,
              const char* help);
  void repeated(const char* name, const char* shape, std::vector<std::string>& into,
                const char* help);
  void toggle(const char* name, bool& into, const char* help);

 private:
  CLI::App& app_;
};

class Command {
 public:
  Command(const char* name, const char* summary, const char* example)
      : name(name), summary(summary), example(example) {}
  virtual ~Command() = default;

  virtual void declare(Flags& flags) = 0;

  /// InputError and JudgeError are reported by the caller.
  virtual ExitCode run() = 0;

  const char* name;
  const char* summary;
  const char* example;
  bool json = false;  ///< Every command has `--json`.
  std::vector<std::unique_ptr<Command>> subcommands;
};

std::unique_ptr<Command> make_audit_command();
std::unique_ptr<Command> make_challenge_command();
std::unique_ptr<Command> make_compare_command();
std::unique_ptr<Command> make_completion_command();
std::unique_ptr<Command> make_doctor_command();
std::unique_ptr<Command> make_eval_command();
std::unique_ptr<Command> make_manual_command();
std::unique_ptr<Command> make_mcp_command();
std::unique_ptr<Command> make_check_command();
std::unique_ptr<Command> make_pipe_command();
std::unique_ptr<Command> make_infer_command();
std::unique_ptr<Command> make_review_command();
std::unique_ptr<Command> make_run_command();
std::unique_ptr<Command> make_solve_command();
std::unique_ptr<Command> make_serve_command();
std::unique_ptr<Command> make_signatures_command();

/// Parses the command line, runs the command, and reports its errors.
ExitCode dispatch(int argc, char** argv);

}  // namespace proctor::cli
