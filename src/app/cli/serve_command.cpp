#include <algorithm>
#include <cmath>
#include <cstdio>

#include "app/cli/batch_flags.h"
#include "app/cli/terminal.h"
#include "app/server/server.h"
#include "core/base/text.h"
#include "features/review/environments/workshop.h"

namespace proctor::cli {
namespace {

std::string setting(const char* variable) { return std::string(trim(environment(variable))); }

int parse_whole(std::string_view name, std::string_view text, int least, int most) {
  const double number = parse_number(name, text);
  if (number != std::floor(number) || number < least || number > most) {
    throw InputError(cat(name, " takes a whole number from ", least, " to ", most, ", not ", text));
  }
  return static_cast<int>(number);
}

bool is_on(const char* variable) {
  const std::string text = setting(variable);
  return !text.empty() &&
         parse_choice(variable, text, {"0", "1", "false", "true", "no", "yes"}) % 2 == 1;
}

class ServeCommand : public Command {
 public:
  ServeCommand()
      : Command("serve", "Serve sessions, agent runs and environments over HTTP",
                "proctor serve --allow-host raw.githubusercontent.com") {}

  void declare(Flags& flags) override {
    flags.option("--host", "ADDRESS", host_, "Where to listen (HOST, or 127.0.0.1)");
    flags.option("--port", "PORT", port_, "0 takes a free one (PORT, or 8000)");
    flags.option("--data", "DIR", data_, "For what outlasts a restart (~/.local/state/proctor)");
    flags.repeated("--allow-host", "HOST", settings_.allowed_hosts,
                   "A host that sessions may reach: NAME, *.NAME or NAME:PORT");
    flags.toggle("--no-auth", settings_.no_auth, "Ask for no key, on any address");
    flags.option("--jobs", "N", jobs_, "How many to judge at once (one for each usable processor)");
    flags.option("--queue", "N", queue_, "How many more may wait (64 a job, and at least 256)");
    flags.option("--tasks", "DIR", tasks_, "Review tasks of your own, a folder each");
    flags.option("--problems", "FILE|DIR", problems_, "For /envs/code and generated review tasks");
    flags.toggle("--no-grade", settings_.no_grade, "Turn off /tasks/ID/grade, for training");
    judging_.declare(flags);
  }

  ExitCode run() override {
    read_settings();
    if (settings_.no_auth) {
      print_error("warning: with --no-auth, anybody who reaches this server can run code on it");
    }
    server::serve(settings_, [this](const std::string& url) {
      json ? print_json(Value::Map{{"url", url}}) : print(cat("proctor is serving on ", url, '\n'));
      std::fflush(stdout);
    });
    return exit_passed;
  }

 private:
  void read_settings() {
    if (const std::string host = host_.value_or(setting("HOST")); !host.empty()) {
      settings_.host = host;
    }
    if (const std::string port = port_.value_or(setting("PORT")); port_ || !port.empty()) {
      settings_.port = parse_whole(port_ ? "--port" : "PORT", port, 0, 65535);
    }
    if (const std::string workers = setting("WORKERS"); !workers.empty()) {
      settings_.least_threads = static_cast<unsigned>(parse_whole("WORKERS", workers, 1, 256));
    }
    settings_.jobs = parse_jobs(jobs_);
    settings_.most_waiting = queue_ ? parse_count("--queue", *queue_, 1'000'000)
                                    : std::max<std::size_t>(256, 64 * settings_.jobs);
    settings_.key = setting("PROCTOR_API_KEY");
    settings_.no_auth = settings_.no_auth || is_on("PROCTOR_NO_AUTH");
    settings_.data = data_.value_or("");
    settings_.judging = judging_.options();
    settings_.run = judging_.settings();
    if (const std::string most = setting("MAX_CONCURRENT_ENVS"); !most.empty()) {
      settings_.most_environments = parse_whole("MAX_CONCURRENT_ENVS", most, 1, 1'000'000);
    }
    settings_.tasks = tasks_.value_or("");
    settings_.problems = problems_.value_or("");
    std::ranges::move(review::paths_with_answers({settings_.tasks, settings_.problems}),
                      std::back_inserter(settings_.judging.hidden));
  }

  std::optional<std::string> host_, port_, jobs_, queue_, data_, tasks_, problems_;
  JudgingFlags judging_;
  server::Settings settings_;
};

}  // namespace

std::unique_ptr<Command> make_serve_command() { return std::make_unique<ServeCommand>(); }

}  // namespace proctor::cli
