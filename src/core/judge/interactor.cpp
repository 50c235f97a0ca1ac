// Two boxes, joined by two pipes. The judge holds on to every end of them, and closes the one that
// a side writes to only when that side has ended. So neither gets SIGPIPE, and neither can end
// because the other did before the judge has seen which was first. The first to fail is blamed.

#include "core/judge/interactor.h"

#include <fcntl.h>

#include <algorithm>

#include "core/base/bounded_cache.h"
#include "core/base/text.h"
#include "core/judge/run_io.h"
#include "core/value/wire.h"

namespace proctor {
namespace {

using Event = sandbox::Supervisor::Event;
using Kind = Ruling::Kind;

constexpr Seconds own_time{10};
// Of a solution's output. More may exhaust a sound interactor, which must not earn a judge error.
constexpr Bytes most_to_withstand = 8_MiB;
constexpr int pipe_size = 1 << 20;

Pipe make_roomy_pipe() {
  Pipe pipe = sandbox::make_job_pipe();
  ::fcntl(pipe.write.get(), F_SETPIPE_SZ, pipe_size);
  return pipe;
}

sandbox::Job counting_writes(sandbox::Job job) {
  job.counts_writes = true;
  return job;
}

class Conversation {
 public:
  Conversation(const Program& solution, const JuryProgram::Call& call, Seconds limit)
      : limit_(limit),
        interactor_(call.box, call.job,
                    {.input_pipe = queries_.read.get(), .output_pipe = replies_.write.get()}),
        solution_(*solution.box, counting_writes(solution.job),
                  {.input_pipe = replies_.read.get(), .output_pipe = queries_.write.get()}) {
    interactor_.send(call.request);
    interactor_.finish_sending();
    solution_.send(wire::frame(solution.request));
    solution_.finish_sending();
  }

  /// Until either side ends. The clock runs on while the interactor is the one that computes.
  Event wait_for_either(sandbox::Supervisor& supervisor) {
    supervisor.end_with_peer();
    while (true) {
      const Seconds interactor_before = interactor_.usage().cpu;
      const Seconds solution_before = solution_.usage().cpu;
      const Event event = supervisor.next();
      const bool interactor_worked = interactor_.usage().cpu - interactor_before > limit_ / 4;
      if (event != Event::time_limit || !interactor_worked || solution_.usage().cpu > limit_) {
        return event;
      }
      if (interactor_.usage().cpu > std::max(own_time, 2 * limit_)) {
        // Unless the solution keeps it busy.
        interactor_ran_away = solution_.usage().cpu - solution_before < limit_ / 100;
        return event;
      }
      supervisor.restart_clock();
    }
  }

  /// Lets the interactor read the end of its input, and finish.
  sandbox::Finished finish_interactor() {
    queries_.write.reset();
    sandbox::Supervisor supervisor(interactor_, own_time);
    sandbox::Finished finished{};
    while ((finished.event = supervisor.next()) == Event::frame) {
      finished.last_frame = supervisor.frame();
    }
    finished.exit = interactor_.stop();
    finished.errors = interactor_.errors();
    return finished;
  }

  void end_replies() { replies_.write.reset(); }
  bool interactor_was_first() const {
    return interactor_.exit() &&
           (!solution_.exit() || interactor_.usage().until < solution_.usage().until);
  }
  sandbox::Process& interactor() { return interactor_; }
  sandbox::Process& solution() { return solution_; }

  bool interactor_ran_away = false;

 private:
  Seconds limit_;
  Pipe queries_ = make_roomy_pipe(), replies_ = make_roomy_pipe();
  sandbox::Process interactor_, solution_;
};

}  // namespace

/// What trying an interactor showed. Every lane shares it.
struct Interactor::Record {
  std::string fault;       ///< Why it can judge nothing.
  bool is_sturdy = false;  ///< Bad output does not crash it, so a crash is its own fault.
};

Interactor::Interactor(Lane& lane, const IoTests& tests)
    : program_(lane, tests, JuryProgram::Role::interactor) {
  static BoundedCache<std::string, Record> records(4096);
  record_ = records.get(program_.identity(), [&] { return examine(tests.cases.front()); });
  if (!record_->fault.empty()) program_.refuse(record_->fault);
}

std::shared_ptr<Interactor::Record> Interactor::examine(const IoTests::Case& test) const {
  const sandbox::Finished finished = program_.run(test, rubbish, own_time);
  const Ruling on_rubbish = program_.ruling(finished);
  auto record = std::make_shared<Record>();
  if (on_rubbish.kind == Kind::broken) {
    record->fault = on_rubbish.detail;
  } else if (on_rubbish.kind == Kind::accepted && JuryProgram::transcript(finished).empty()) {
    record->fault = "accepts rubbish";
  } else if (on_rubbish.kind != Kind::crashed) {
    record->is_sturdy = program_.ruling(program_.run(test, "", own_time)).kind != Kind::crashed;
  } else if (finished.event == Event::ended || finished.output.empty()) {
    if (program_.ruling(program_.run(test, "1\n1\n1\n", own_time)) == on_rubbish) {
      record->fault = "crashes whatever it is told: " + on_rubbish.detail;
    }
  }
  return record;
}

std::optional<Failure> Interactor::failure_of(const Ruling& ruling, Bytes said) const {
  if (ruling.kind == Kind::accepted) return std::nullopt;
  if (said > most_to_withstand && (ruling.kind == Kind::crashed || ruling.kind == Kind::broken)) {
    return Failure{Status::output_limit, cat("it wrote more than ", to_string(most_to_withstand),
                                             ", which the interactor did not survive")};
  }
  if (ruling.kind == Kind::broken) program_.refuse(ruling.detail);
  const bool crashed = ruling.kind == Kind::crashed;
  if (crashed && record_->is_sturdy) program_.refuse("crashed: " + ruling.detail);
  return Failure{Status::wrong_answer, cat(crashed ? "the interactor crashed on the output"
                                                   : "the interactor rejects the output",
                                           ruling.detail.empty() ? "" : ": ", ruling.detail)};
}

Interactor::Outcome Interactor::converse(Trial& trial, const Program& solution,
                                         const IoTests::Case& test) const {
  const Seconds limit = trial.settings.timeout;
  Conversation talk(solution, program_.call(test, ""), limit);
  sandbox::Supervisor supervisor(talk.solution(), limit, &talk.interactor());
  Event event = talk.wait_for_either(supervisor);
  if (talk.interactor_ran_away) program_.refuse("computes without end while the solution waits");

  std::optional<sandbox::Finished> finished;
  if (event == Event::ended && talk.interactor_was_first()) {
    finished = talk.finish_interactor();
    if (const Ruling ruling = program_.ruling(*finished); ruling.kind != Kind::accepted) {
      trial.finish(talk.solution(), {});
      return {failure_of(ruling, talk.solution().usage().written)};
    }
    talk.end_replies();
    supervisor.end_with_peer(false);
    supervisor.restart_clock();
    event = supervisor.next();
  }
  std::optional<Failure> failure = failure_of_program(trial, talk.solution(), supervisor, event);
  if (!failure && talk.solution().usage().cpu > limit) {
    failure = trial.cut_short(Event::time_limit, talk.solution());
  }
  if (failure) {
    if (failure->status == Status::time_limit && talk.solution().usage().cpu < limit / 4 &&
        !finished) {
      failure->message = "it and the interactor wait for each other; is its output flushed?";
    }
    return {std::move(failure)};
  }
  if (!finished) finished = talk.finish_interactor();
  return {failure_of(program_.ruling(*finished), talk.solution().usage().written),
          JuryProgram::transcript(*finished)};
}

}  // namespace proctor
