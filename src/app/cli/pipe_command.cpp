#include "app/cli/batch_flags.h"
#include "services/request/pipe.h"

namespace proctor::cli {
namespace {

class PipeCommand : public Command {
 public:
  PipeCommand()
      : Command("pipe", "Judge requests from standard input, for the Python package",
                "proctor pipe --jobs 8") {}

  void declare(Flags& flags) override {
    flags.option("--jobs", "N", jobs_, "How many to judge at once (one for each usable processor)");
    flags.repeated("--hide", "PATH", hidden_, "A file or folder that solutions must not read");
    judging_.declare(flags);
  }

  ExitCode run() override {
    JudgeOptions options = judging_.options();
    options.batch = true;
    options.idle_time = serving_idle_time;
    for (const std::string& path : hidden_) hide(options, path);
    Judge judge(std::move(options));
    request::Orders orders(judge, judging_.settings());
    request::serve_pipe(orders, parse_jobs(jobs_));
    return exit_passed;
  }

 private:
  std::optional<std::string> jobs_;
  std::vector<std::string> hidden_;
  JudgingFlags judging_;
};

}  // namespace

std::unique_ptr<Command> make_pipe_command() { return std::make_unique<PipeCommand>(); }

}  // namespace proctor::cli
