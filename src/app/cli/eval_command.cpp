#include <unistd.h>

#include <climits>
#include <csignal>

#include "app/cli/batch_flags.h"
#include "app/cli/eval_summary.h"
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

std::string base_names(std::vector<std::string> paths) {
  for (std::string& path : paths) path = base_name(path);
  return join(paths, ", ");
}

// A broken row that has samples shows in their results.
void report_unused_broken_rows(const ProblemSet& problems, const Scores& scores) {
  std::vector<std::size_t> broken;
  for (std::size_t index = 0; index < problems.entries().size(); ++index) {
    if (problems.entries()[index].unreadable && !scores.problems.contains(index)) {
      broken.push_back(index);
    }
  }
  if (broken.empty()) return;
  print_error(cat("note: ", counted(broken.size(), "line"), " of the problems could not be read; ",
                  problems.entries()[broken.front()].fault));
}

class EvalCommand : public Command {
 public:
  EvalCommand()
      : Command("eval", "Judge a file of samples against a data set, and report pass@k",
                "proctor eval --problems HumanEval.jsonl.gz --samples samples.jsonl --out "
                "results.jsonl") {}

  void declare(Flags& flags) override {
    flags.repeated("--samples", "FILE", samples_,
                   "With task_id, and completion, solution, reply or files; or as a harness wrote "
                   "them; - for standard input");
    flags.toggle("--references", references_, "Judge each problem's own solution instead");
    flags.option("--out", "FILE", out_, "Write a result for each sample, as they come");
    flags.option("--report", "FILE", report_, "Write an HTML page with the figures and failures");
    flags.toggle("--resume", resume_, "Keep the results that --out already has, and go on");
    flags.option("--k", "1,10", ks_, "For which k to report pass@k (1,10,100, where possible)");
    flags.repeated("--group-by", "FIELD", group_by_,
                   "Also score by this field of the sample or the problem");
    flags.option("--language", "NAME", language_,
                 "Of the samples that name none (the problem's, the fence's, or python)");
    batch_.declare(flags);
    flags.toggle("--no-fail-fast", all_cases_, "Run a sample's other cases after one has failed");
    flags.option("--relay", "FD", relay_,
                 "For proctor.ray: a socket behind which samples are judged");
  }

  ExitCode run() override {
    const Clock::time_point began = Clock::now();
    const std::vector<std::size_t> ks = parse_ks();
    ProblemSetOptions reading = batch_.reading();
    BatchOptions options = batch_options();
    JudgeOptions judge_options = batch_.options();

    // The samples come first, so that only their problems need be kept.
    Samples samples(language_ ? &language_named(*language_) : nullptr);
    for (const std::string& path : samples_) samples.read(path, reading.python);
    if (!references_) reading.wanted = [&](const std::string& id) { return samples.mentions(id); };
    reading.id_name = samples.common_id_name();
    if (samples.judges_reference()) {
      print_error(
          "note: the samples' code is the problems' own solution; to judge their 'response', "
          "name that 'reply'");
    }
    const ProblemSet problems(batch_.problems, reading);
    if (references_) samples.take_references(problems);
    samples.bind(problems);
    Groups groups(group_by_, problems, samples);

    std::vector<std::string> inputs = batch_.problems;
    inputs.insert(inputs.end(), samples_.begin(), samples_.end());
    std::optional<ResultsFile> results;
    if (out_) results.emplace(*out_, inputs);
    if (resume_) results->resume(samples.lines(), samples.count());
    inputs.push_back(out_.value_or(""));
    std::optional<report::OutputFile> report_file;
    std::optional<report::EvalReport> page;
    if (report_) {
      report_file.emplace("--report", *report_, inputs);
      page.emplace(cat(references_ ? "References" : base_names(samples_), " on ",
                       base_names(batch_.problems)),
                   problems);
    }
    if (page || !groups.empty()) {
      options.on_result = [&](const Sample& sample, const Outcome& outcome) {
        groups.add(sample, outcome);
        if (page) page->add(sample, outcome);
      };
    }
    for (const std::string& path : samples_) hide(judge_options, path);
    for (const auto& path : {out_, report_}) hide(judge_options, path.value_or(""));

    const Tally tally =
        judge_all(judge_options, problems, samples, results ? &*results : nullptr, options);
    results.reset();
    if (interrupted) {
      report_file.reset();
      die_of_interruption();
    }
    const Seconds wall = Clock::now() - began;
    if (page) page->write(*report_file, tally, groups, ks, wall);
    report({problems, tally, groups, ks, wall});
    return tally.judge_errors() == 0 ? exit_passed : exit_cannot_judge;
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
    if (samples_.empty() != references_) {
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
      bar.draw(tally.scores.samples, cat(tally.scores.passed, " passed"), resumed);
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
    arguments.emplace_back("libraries", Value::strings(options.toolchains.libraries));
    return arguments;
  }

  // The program ends by the signal itself, so that a shell's loop around us stops too.
  [[noreturn]] void die_of_interruption() const {
    print_error(
        out_ ? cat("interrupted; the results so far are in '", *out_, "', and --resume goes on")
             : "interrupted");
    std::raise(interrupting_signal);
    ::_exit(128 + interrupting_signal);
  }

  void report(const EvalSummary& summary) const {
    const Scores& scores = summary.tally.scores;
    for (const std::size_t k : summary.ks) {
      if (!ks_ || scores.pass_at(k)) continue;
      print_error(
          cat("no pass@", k, ": some problem has fewer than ", counted(k, "judged sample")));
    }
    if (scores.with_base > 0 && scores.with_base < scores.judged) {
      print_error("no base pass@k: some results say nothing of base cases");
    }
    report_unused_broken_rows(summary.problems, scores);
    for (const std::string& note : summary.tally.first_notes) print_error("note: " + note);
    for (const std::string& error : summary.tally.first_errors) print_error(error);
    if (json) return print_json(summary.document());
    print(summary.text(references_ ? "reference" : "sample"));
  }

  BatchFlags batch_;
  std::vector<std::string> samples_, group_by_;
  std::optional<std::string> out_, report_, ks_, language_, relay_;
  bool references_ = false, resume_ = false, all_cases_ = false;
};

}  // namespace

std::unique_ptr<Command> make_eval_command() { return std::make_unique<EvalCommand>(); }

}  // namespace proctor::cli
