#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "app/cli/batch_flags.h"
#include "app/cli/proof_text.h"
#include "app/cli/series_text.h"
#include "app/cli/step_printer.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "features/solve/series.h"
#include "services/agent/model/catalogue.h"

namespace proctor::cli {
namespace {

constexpr std::size_t most_steps = 1000, most_jobs = 256;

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
      : Command("solve", "Have an agent solve exercises, and prove the results",
                "API_BASE_URL=http://127.0.0.1:8080/v1 MODEL_NAME=local proctor solve leap") {}

  void declare(Flags& flags) override {
    flags.repeated("exercise", "SLUG", slugs_, "The exercises ($EXERCISE, or roman-numerals)");
    flags.toggle("--all", all_, "Every exercise of --specs");
    flags.option("--jobs", "N", jobs_, "How many exercises at once (1)");
    flags.toggle("--resume", resume_, "Keep the finished exercises in --out");
    flags.option(
        "--specs", "DIR|URL", specs_,
        "Exercism's specifications (its repository), a language track or the polyglot benchmark");
    flags.option("--language", "NAME", language_,
                 cat(language_choices(TestKind::calls), " (python)").c_str());
    flags.option("--withhold", "FRACTION", withhold_, "Keep this part of the cases from the agent");
    flags.option("--max-steps", "N", max_steps_, "Turns of the model (25)");
    flags.option("--out", "DIR", out_, "For the solution and result.json ($OUTPUT_DIR, or output)");
    flags.option("--data", "DIR", data_, "For the record of the run (the XDG state folder)");
    flags.option("--agent-command", "CMD", command_, "Your own agent, which runs in the session");
    flags.repeated("--allow-host", "HOST", hosts_, "A host that your agent may reach");
    flags.repeated("--env", "NAME", variables_, "A variable that your agent gets");
    flags.repeated("--agent-path", "PATH", paths_, "A file or folder that your agent may read");
    flags.option("--agent-timeout", "SECONDS", agent_timeout_,
                 "For your agent, on each exercise (1800)");
    judging_.declare(flags);
  }

  ExitCode run() override {
    solve::SolveRequest request = read_request();
    const Interruption interruption;
    request.solver.cancel = interruption.token();
    return all_ || slugs_.size() > 1 ? run_series(request) : run_one(request);
  }

 private:
  ExitCode run_series(const solve::SolveRequest& request) const {
    solve::Series series{all_ ? solve::list_exercises(request.specs, request.language) : slugs_,
                         parse_count("--jobs", jobs_.value_or("1"), most_jobs), resume_};
    // A slip in a name must not cost the runs before it.
    for (const std::string& slug : slugs_)
      solve::fetch_spec(request.specs, slug).language(request.language);
    series.on_result = [](const Value& row) { write_all(STDERR_FILENO, series_line(row)); };
    const Value summary = solve::solve_series(request, series);
    json ? print_json(summary) : print('\n' + series_table(summary));
    if (summary["errors"].integer() > 0) return exit_cannot_judge;
    return summary["solved"].integer() == summary["total"].integer() ? exit_passed
                                                                     : exit_not_passing;
  }

  ExitCode run_one(solve::SolveRequest& request) const {
    StepPrinter printer(json);
    request.solver.hooks = printer.hooks();
    request.on_start = [&](const solve::Assignment& assignment) {
      const std::size_t withheld = assignment.withheld.size();
      printer.heading(cat(
          request.solver.endpoint.model, " solves ", request.slug, " in ", assignment.language.name,
          assignment.spec.project ? "" : cat(": ", assignment.spec.exercise.cases.size(), " cases"),
          withheld > 0 ? cat(", ", withheld, " withheld") : ""));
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
    if (ending == agent::Ending::model_error || ending == agent::Ending::model_key_rejected ||
        ending == agent::Ending::context_full) {
      return exit_cannot_judge;
    }
    return solved.proof.holds() ? exit_passed : exit_not_passing;
  }

  solve::OwnAgent own_agent() const {
    if (trim(*command_).empty()) throw InputError("--agent-command is empty");
    solve::OwnAgent agent{*command_, hosts_};
    if (agent_timeout_)
      agent.timeout =
          Seconds(static_cast<double>(parse_count("--agent-timeout", *agent_timeout_, 86400)));
    for (const std::string& path : paths_) {
      if (!exists(path)) throw InputError(cat("--agent-path: there is no '", path, '\''));
      agent.paths.push_back(real_path(path));
    }
    for (const std::string& name : variables_) {
      if (std::getenv(name.c_str()) == nullptr)
        throw InputError(cat("--env: ", shorten(name.substr(0, name.find('=')), 60),
                             " must name a variable that is set"));
      agent.variables.emplace_back(name, environment(name.c_str()));
    }
    return agent;
  }

  void check_combination() const {
    if (all_ && !slugs_.empty()) throw InputError("give exercises or --all, not both");
    if (resume_ && !all_ && slugs_.size() < 2)
      throw InputError("--resume goes with several exercises, or --all");
    if (!command_ && !(hosts_.empty() && variables_.empty() && paths_.empty() && !agent_timeout_)) {
      throw InputError(
          "--allow-host, --env, --agent-path and --agent-timeout go with --agent-command");
    }
  }

  solve::SolveRequest read_request() const {
    check_combination();
    solve::SolveRequest request{
        .slug = slugs_.empty() ? given({}, "EXERCISE", "roman-numerals") : slugs_.front(),
        .specs = specs_.value_or(std::string(solve::default_specs)),
        .language = language_ ? std::string(language_named(*language_).name) : "",
        .withhold = parse_number("--withhold", withhold_.value_or("0")),
        .out = given(out_, "OUTPUT_DIR", "output"),
        .data = data_.value_or(""),
        .judging = judging_.options(),
        .settings = judging_.settings()};
    solve::check_slug(request.slug);
    request.solver.limits.max_steps =
        static_cast<int>(parse_count("--max-steps", max_steps_.value_or("25"), most_steps));
    if (command_) {
      request.solver.own = own_agent();
      request.solver.endpoint.model = "your agent";
      return request;
    }
    try {
      request.solver.endpoint = model::configured_endpoint();
    } catch (const InputError&) {
      // A slip in the name is reported first, where that takes no download.
      if (!all_ && is_folder(request.specs)) solve::fetch_spec(request.specs, request.slug);
      throw;
    }
    return request;
  }

  std::optional<std::string> specs_, language_, withhold_, max_steps_, out_, data_, jobs_, command_,
      agent_timeout_;
  std::vector<std::string> slugs_, hosts_, variables_, paths_;
  bool all_ = false, resume_ = false;
  JudgingFlags judging_;
};

}  // namespace

std::unique_ptr<Command> make_solve_command() { return std::make_unique<SolveCommand>(); }

}  // namespace proctor::cli
