#include <unistd.h>

#include <climits>
#include <csignal>

#include "app/cli/batch_flags.h"
#include "app/cli/progress_bar.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "features/eval/batch.h"
#include "features/eval/report/eval_report.h"

namespace proctor::cli {
namespace {

// How long an interrupted run waits for the samples that are under way.
constexpr Seconds patience{1};

std::atomic<bool> interrupted = false;
std::atomic<int> interrupting_signal = 0;

void catch_interruptions() {
  struct sigaction action{};
  action.sa_handler = [](int signal) {
    interrupting_signal = signal;
    interrupted = true;
  };
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
}

class EvalCommand : public Command {
 public:
  EvalCommand()
      : Command("eval", "Judge a file of samples against a data set, and report pass@k",
                "proctor eval --problems HumanEval.jsonl.gz --samples samples.jsonl --out "
                "results.jsonl") {}

  void declare(Flags& flags) override {
    flags.option("--samples", "FILE", samples_,
                 "JSON Lines with task_id, and completion or solution; - for standard input");
    flags.toggle("--references", references_, "Judge each problem's own solution instead");
    flags.option("--out", "FILE", out_, "Write a result for each sample, as they come");
    flags.option("--report", "FILE", report_, "Write an HTML page with the figures and failures");
    flags.toggle("--resume", resume_, "Keep the results that --out already has, and go on");
    flags.option("--k", "1,10", ks_, "For which k to report pass@k (1,10,100, where possible)");
    flags.option("--language", "NAME", language_, "Of the samples that name none (python)");
    batch_.declare(flags);
    flags.toggle("--no-fail-fast", all_cases_, "Run a sample's other cases after one has failed");
    flags.option("--relay", "FD", relay_,
                 "For proctor.ray: a socket behind which samples are judged");
  }

  ExitCode run() override {
    const Clock::time_point began = Clock::now();
    const std::vector<std::size_t> ks = parse_ks();
    BatchOptions options = batch_options();
    JudgeOptions judge_options = batch_.options();

    // The samples come first, so that only their problems need be kept.
    Samples samples(std::string(language_named(language_.value_or("python")).name));
    if (!exists(batch_.problems)) open_input(batch_.problems, "the problems");
    if (samples_) samples.read(*samples_);
    const ProblemSet problems({batch_.problems}, {[&](const std::string& id) {
                                return references_ || samples.mentions(id);
                              }});
    if (references_) samples.take_references(problems);
    samples.bind(problems);

    std::optional<ResultsFile> results;
    if (out_) results.emplace(*out_, std::vector{batch_.problems, samples_.value_or("")});
    if (resume_) results->resume(samples.lines(), samples.count());
    std::optional<report::OutputFile> report_file;
    std::optional<report::EvalReport> page;
    if (report_) {
      report_file.emplace("--report", *report_,
                          std::vector{batch_.problems, samples_.value_or(""), out_.value_or("")});
      page.emplace(
          cat(base_name(samples_.value_or("References")), " on ", base_name(batch_.problems)),
          problems);
      options.on_result = [&](const auto& sample, const auto& outcome) {
        page->add(sample, outcome);
      };
    }
    for (const auto& path : {samples_, out_, report_}) hide(judge_options, path.value_or(""));

    const Tally tally =
        judge_all(judge_options, problems, samples, results ? &*results : nullptr, options);
    results.reset();
    if (interrupted) {
      report_file.reset();
      die_of_interruption();
    }
    const Seconds wall = Clock::now() - began;
    if (page) page->write(*report_file, tally, ks, wall);
    report(tally, ks, wall);
    return tally.judge_errors == 0 ? exit_passed : exit_cannot_judge;
  }

 private:
  std::vector<std::size_t> parse_ks() const {
    std::set<std::size_t> ks;
    const std::string list = ks_.value_or("1,10,100");
    for (const std::string_view k : split(list, ','))
      ks.insert(parse_count("--k", trim(k), 1'000'000));
    return {ks.begin(), ks.end()};
  }

  BatchOptions batch_options() const {
    if (samples_.has_value() == references_) {
      throw InputError("give either --samples FILE or --references");
    }
    if (resume_ && !out_) throw InputError("--resume needs the --out of the earlier run");
    if (all_cases_ && batch_.judging.fail_fast) {
      throw InputError("give either --fail-fast or --no-fail-fast");
    }
    BatchOptions options{batch_.job_count(), batch_.judging.settings(), batch_.preparation(),
                         &interrupted};
    options.settings.fail_fast = !all_cases_;
    options.settings.describe_passed = false;
    return options;
  }

  Tally judge_all(const JudgeOptions& judge_options, const ProblemSet& problems,
                  const Samples& samples, ResultsFile* results, BatchOptions options) const {
    Judge judge(judge_options);
    std::optional<Relay> relay;
    // What would fail for every sample is reported once, before --out is touched.
    if (judge_options.isolation == sandbox::Isolation::none &&
        options.settings.integrity == Integrity::sealed) {
      throw InputError("a verdict cannot be sealed with --isolation none");
    }
    if (relay_) {
      options.relay = &relay.emplace(Fd(static_cast<int>(parse_count("--relay", *relay_, INT_MAX))),
                                     remote_judge(judge_options), problems, samples,
                                     options.settings, options.preparation);
    } else {
      for (const Language* language : samples.languages()) judge.toolchain(*language);
      judge.isolation();
    }
    if (results != nullptr) results->start();

    ProgressBar bar(samples.count());
    std::optional<Clock::time_point> interrupted_at;
    options.on_progress = [&](const Tally& tally) {
      const std::size_t resumed = results != nullptr ? results->resumed() : 0;
      bar.draw(tally.samples, cat(tally.passed, " passed"), resumed);
      if (interrupted && !interrupted_at) interrupted_at = Clock::now();
      if (!interrupted_at || Clock::now() - *interrupted_at < patience) return;
      bar.clear();
      die_of_interruption();
    };
    catch_interruptions();
    return run_batch(judge, problems, samples, results, options);
  }

  // The arguments of the Python package's `Judge`.
  Value remote_judge(const JudgeOptions& options) const {
    Value::List hidden;
    for (const std::string& path : options.hidden) hidden.emplace_back(real_path(path));
    Value::Map arguments = {{"hide", std::move(hidden)}};
    if (batch_.jobs) arguments.emplace_back("jobs", batch_.job_count());
    if (batch_.judging.isolation) arguments.emplace_back("isolation", *batch_.judging.isolation);
    if (batch_.judging.python) arguments.emplace_back("python", *batch_.judging.python);
    return arguments;
  }

  // By the signal itself, so that a shell's loop around us stops too.
  [[noreturn]] void die_of_interruption() const {
    print_error(
        out_ ? cat("interrupted; the results so far are in '", *out_, "', and --resume goes on")
             : "interrupted");
    std::raise(interrupting_signal);
    ::_exit(128 + interrupting_signal);
  }

  void report(const Tally& tally, const std::vector<std::size_t>& ks, Seconds wall) const {
    Value::Map statuses, pass_at;
    for (const auto& [status, count] : tally.statuses)
      statuses.emplace_back(proctor::name(status), count);
    for (const std::size_t k : ks) {
      if (const std::optional<double> chance = tally.pass_at(k)) {
        pass_at.emplace_back(cat(k), *chance);
      } else if (ks_) {
        print_error(
            cat("no pass@", k, ": some problem has fewer than ", counted(k, "judged sample")));
      }
    }
    for (const std::string& note : tally.first_notes) print_error("note: " + note);
    for (const std::string& error : tally.first_errors) print_error(error);
    if (!json) return print_summary(tally, pass_at, wall);
    print_json(Value::Map{{"problems", tally.problems.size()},
                          {"problems_without_samples", tally.problems_without_samples()},
                          {"samples", tally.samples},
                          {"passed", tally.passed},
                          {"sealed", tally.sealed},
                          {"judge_errors", tally.judge_errors},
                          {"statuses", statuses},
                          {"pass_at_k", pass_at},
                          {"wall_seconds", wall.count()}});
  }

  void print_summary(const Tally& tally, const Value::Map& pass_at, Seconds wall) const {
    constexpr std::size_t width = 16;
    const std::size_t without = tally.problems_without_samples();
    std::string text = cat(counted(tally.samples, references_ ? "reference" : "sample"), " of ",
                           counted(tally.problems.size() - without, "problem"), " in ",
                           fixed(wall.count(), 2), " s, ", tally.sealed, " sealed\n");
    if (without > 0) text += cat(counted(without, "other problem"), " had none\n");
    for (const auto& [status, count] : tally.statuses) {
      const Colour colour = status == Status::passed ? Colour::green : Colour::red;
      text += cat("  ", paint(colour, padded(proctor::name(status), width)), count, '\n');
    }
    if (tally.judge_errors > 0) {
      text += cat("  ", paint(Colour::yellow, padded("judge_error", width)), tally.judge_errors,
                  " (not counted in pass@k)\n");
    }
    for (const auto& [k, chance] : pass_at) {
      text += paint(Colour::bold, padded("pass@" + k.text(), width + 2) + fixed(chance.real(), 4));
      text += '\n';
    }
    print(text);
  }

  BatchFlags batch_;
  std::optional<std::string> samples_, out_, report_, ks_, language_, relay_;
  bool references_ = false, resume_ = false, all_cases_ = false;
};

}  // namespace

std::unique_ptr<Command> make_eval_command() { return std::make_unique<EvalCommand>(); }

}  // namespace proctor::cli
