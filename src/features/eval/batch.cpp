#include "features/eval/batch.h"

#include <condition_variable>
#include <deque>
#include <mutex>

#include "core/base/text.h"
#include "core/base/workers.h"
#include "services/dataset/fenced_language.h"
#include "services/dataset/time_limits.h"

// Workers take samples in order and finish them in any order. An outcome waits in a window until
// those before it are written. The window is long enough for the other workers to carry on while
// one sample runs to its time limit, and holds no sample's text.
namespace proctor {
namespace {

constexpr std::size_t least_window = 32'768, window_for_each_job = 4'096;
constexpr Seconds progress_interval{0.1};

class Batch {
 public:
  Batch(Judge& judge, const ProblemSet& problems, const Samples& samples, ResultsFile* results,
        const BatchOptions& options)
      : judge_(judge),
        problems_(problems),
        samples_(samples),
        results_(results),
        options_(options),
        // A remote judge sets the pace through its socket.
        longest_window_(options.relay != nullptr
                            ? SIZE_MAX
                            : std::max(least_window, window_for_each_job * options.jobs)),
        pool_(judge, problems, options.preparation, samples.demands()),
        timeouts_(problems.entries().size()) {}

  Tally run() {
    const auto watch = [this] {
      const std::scoped_lock lock(mutex_);
      if (options_.on_progress) options_.on_progress(tally_);
      room_.notify_all();
    };
    if (options_.relay == nullptr) {
      run_workers(
          std::min(options_.jobs, samples_.count()), [this] { work(); }, progress_interval, watch);
    } else {
      std::atomic_flag sending;
      run_workers(
          2, [&] { sending.test_and_set() ? receive() : send(); }, progress_interval, watch);
      if (!stopped() && written_ < samples_.count()) {
        throw JudgeError(
            cat("only ", tally_.scores.samples, " of ", samples_.count(), " were judged"));
      }
    }
    return std::move(tally_);
  }

 private:
  struct Job {
    std::size_t index;
    Spool::Position position;
    std::optional<Outcome> earlier;
  };

  bool stopped() const { return failed_ || (options_.stop != nullptr && *options_.stop); }

  void work() {
    try {
      while (std::optional<Job> job = next_job()) {
        Sample sample = samples_.parse(samples_.lines().read(job->position));
        // A row that is known to be broken has nothing to send.
        const bool is_broken = !problems_.entries()[sample.problem].fault.empty();
        if (options_.relay != nullptr && !job->earlier && !is_broken) {
          options_.relay->send(job->index, sample);
          continue;
        }
        sample.fields = {};  // A second copy of its text.
        if (job->earlier) pool_.skip(sample.problem);
        finish(job->index, sample.problem, job->earlier ? *job->earlier : judge_sample(sample));
      }
    } catch (...) {
      failed_ = true;
      throw;
    }
  }

  void send() {
    // The receiver would wait for ever if a fault left the sending unfinished.
    const std::unique_ptr<Relay, void (*)(Relay*)> finisher(
        options_.relay, [](Relay* relay) { relay->finish_sending(); });
    work();
  }

  void receive() {
    options_.relay->receive([this](std::size_t index, std::size_t problem, Outcome outcome) {
      finish(index, problem, std::move(outcome));
    });
  }

  std::optional<Job> next_job() {
    std::unique_lock lock(mutex_);
    room_.wait(lock, [&] { return window_.size() < longest_window_ || stopped(); });
    const std::size_t index = written_ + window_.size();
    if (index == samples_.count() || stopped()) return std::nullopt;
    window_.emplace_back();
    return Job{index, std::exchange(next_to_judge_, samples_.lines().after(next_to_judge_)),
               results_ != nullptr ? results_->next_earlier() : std::nullopt};
  }

  Outcome judge_sample(const Sample& sample) {
    const std::string& id = problems_.entries()[sample.problem].id;
    try {
      const auto problem = pool_.take(sample.problem);
      const Submission submission = problem->submission(sample.attempt);
      Verdict verdict =
          judge_in_time(judge_, *problem, {submission, problem->tests_for(submission)},
                        options_.settings, timeouts_[sample.problem]);
      note_missing_language(judge_, sample.attempt.text, verdict);
      for (const std::string& note : verdict.notes) {
        const std::scoped_lock lock(mutex_);
        tally_.add_note(cat("problem ", id, ": ", note));
      }
      return outcome_of(verdict, problem->base_cases());
    } catch (const std::exception& error) {
      return judge_error(cat("problem ", id, ": ", error.what()));
    }
  }

  void finish(std::size_t index, std::size_t problem, Outcome outcome) {
    const std::scoped_lock lock(mutex_);
    // The signal that stops us may have reached the sandbox too, and spoilt this verdict.
    if (stopped()) return;
    tally_.add(problem, outcome);
    window_[index - written_] = std::move(outcome);
    const bool was_full = window_.size() == longest_window_;
    for (; !window_.empty() && window_.front(); window_.pop_front(), ++written_) {
      if (results_ == nullptr && !options_.on_result) continue;
      const std::string line = samples_.lines().read(next_to_write_);
      if (results_ != nullptr) results_->write(line, *window_.front());
      if (options_.on_result) options_.on_result(samples_.parse(line), *window_.front());
      next_to_write_ = samples_.lines().after(next_to_write_);
    }
    if (was_full) room_.notify_all();
  }

  Judge& judge_;
  const ProblemSet& problems_;
  const Samples& samples_;
  ResultsFile* results_;
  const BatchOptions& options_;
  const std::size_t longest_window_;
  ProblemPool pool_;
  std::vector<AutoTimeout> timeouts_;  ///< For each problem of the set.
  std::atomic<bool> failed_ = false;

  std::mutex mutex_;
  std::condition_variable room_;
  std::deque<std::optional<Outcome>> window_;
  std::size_t written_ = 0;
  Spool::Position next_to_judge_ = 0, next_to_write_ = 0;
  Tally tally_;
};

}  // namespace

Tally run_batch(Judge& judge, const ProblemSet& problems, const Samples& samples,
                ResultsFile* results, const BatchOptions& options) {
  return Batch(judge, problems, samples, results, options).run();
}

}  // namespace proctor
