#include <atomic>
#include <cmath>
#include <csignal>
#include <thread>

#include "app/cli/judging_flags.h"
#include "app/cli/proof_text.h"
#include "app/cli/step_printer.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "features/solve/solve.h"

namespace proctor::cli {
namespace {

constexpr int most_steps = 1000;

std::atomic<bool> interrupted = false;

/// Turns the first signal to end the program into a stop, so that the workspace is removed.
class Interruption {
 public:
  Interruption() {
    struct sigaction action{};
    action.sa_handler = [](int) { interrupted = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
    action.sa_flags = SA_RESTART;
    ::sigaction(SIGPIPE, &action, nullptr);
  }

  std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::jthread watcher_{[this](const std::stop_token& done) {
    while (!done.stop_requested() && !interrupted) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    source_.request_stop();
  }};
};

std::string given(const std::optional<std::string>& flag, const char* variable, const char* usual) {
  const std::string value(trim(environment(variable)));
  return flag.value_or(value.empty() ? usual : value);
}

class SolveCommand : public Command {
 public:
  SolveCommand()
      : Command("solve", "Have an agent solve an exercise, and prove the result",
                "API_BASE_URL=http://127.0.0.1:8080/v1 MODEL_NAME=local proctor solve leap") {}

  void declare(Flags& flags) override {
    flags.option("exercise", "SLUG", slug_, "The exercise ($EXERCISE, or roman-numerals)");
    flags.option("--specs", "DIR|URL", specs_, "The exercises (Exercism's repository)");
    flags.option("--language", "NAME", language_,
                 cat(language_choices(TestKind::calls), " (python)").c_str());
    flags.option("--withhold", "FRACTION", withhold_, "Keep this part of the cases from the agent");
    flags.option("--max-steps", "N", max_steps_, "Turns of the model (25)");
    flags.option("--out", "DIR", out_, "For the solution and result.json ($OUTPUT_DIR, or output)");
    flags.option("--data", "DIR", data_, "For the record of the run (the XDG state folder)");
    judging_.declare(flags);
  }

  ExitCode run() override {
    solve::SolveRequest request = read_request();
    const Interruption interruption;
    StepPrinter printer(json);
    request.solver.cancel = interruption.token();
    request.solver.hooks = printer.hooks();
    request.on_start = [&](const solve::Assignment& assignment) {
      const std::size_t withheld = assignment.withheld.size();
      printer.heading(cat(request.solver.endpoint.model, " solves ", request.slug, " in ",
                          assignment.language.name, ": ", assignment.spec.exercise.cases.size(),
                          " cases", withheld > 0 ? cat(", ", withheld, " withheld") : ""));
    };
    const solve::Solved solved = solve::solve(request);

    const agent::Ending ending = solved.outcome.ending;
    if (ending != agent::Ending::completed) {
      print_error(cat("the agent stopped (", agent::name(ending), "): ", solved.outcome.error));
    }
    if (json) {
      print_json(solved.result);
    } else {
      print(cat('\n', proof_text(solved.proof, request.slug),
                paint(Colour::dim, "saved in " + printable(request.out)), '\n'));
    }
    if (ending == agent::Ending::model_error || ending == agent::Ending::model_key_rejected) {
      return exit_cannot_judge;
    }
    return solved.proof.holds() ? exit_passed : exit_not_passing;
  }

 private:
  solve::SolveRequest read_request() const {
    solve::SolveRequest request{.slug = given(slug_, "EXERCISE", "roman-numerals"),
                                .specs = specs_.value_or(std::string(solve::default_specs)),
                                .language = language_.value_or("python"),
                                .withhold = parse_number("--withhold", withhold_.value_or("0")),
                                .out = given(out_, "OUTPUT_DIR", "output"),
                                .data = data_.value_or(""),
                                .judging = judging_.options(),
                                .settings = judging_.settings()};
    solve::check_slug(request.slug);
    const double steps = parse_number("--max-steps", max_steps_.value_or("25"));
    if (steps < 1 || steps > most_steps || steps != std::floor(steps)) {
      throw InputError(cat("--max-steps takes a whole number from 1 to ", most_steps));
    }
    request.solver.limits.max_steps = static_cast<int>(steps);
    try {
      request.solver.endpoint = model::endpoint_from_environment();
    } catch (const InputError&) {
      // A slip in the name is reported first, where that takes no download.
      if (is_folder(request.specs)) solve::fetch_spec(request.specs, request.slug);
      throw;
    }
    return request;
  }

  std::optional<std::string> slug_, specs_, language_, withhold_, max_steps_, out_, data_;
  JudgingFlags judging_;
};

}  // namespace

std::unique_ptr<Command> make_solve_command() { return std::make_unique<SolveCommand>(); }

}  // namespace proctor::cli
