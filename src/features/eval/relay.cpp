#include "features/eval/relay.h"

#include <sys/socket.h>

#include "core/base/lines.h"
#include "core/base/text.h"
#include "core/sandbox/messages.h"
#include "core/value/json.h"

namespace proctor {
namespace {

Outcome outcome_from(const Value& answer, const std::string& problem) {
  const std::optional<Status> status = status_named(answer["status"].text());
  if (!status) return judge_error(cat("problem ", problem, ": ", answer["message"].text()));
  const bool sealed = answer["integrity"].text() == name(Integrity::sealed);
  return {status, sealed ? Integrity::sealed : Integrity::shared, answer["result"].text()};
}

}  // namespace

Relay::Relay(Fd socket, const Value& opening, const ProblemSet& problems, const Samples& samples,
             const RunSettings& settings, const PrepareOptions& preparation)
    : socket_(std::move(socket)),
      problems_(problems),
      settings_{{"timeout", settings.timeout.count()},
                {"memory", settings.memory.count},
                {"integrity", settings.integrity ? name(*settings.integrity) : "auto"},
                {"fail_fast", settings.fail_fast},
                {"reveal", "summary"}} {
  if (preparation.tolerance) settings_.emplace_back("tolerance", *preparation.tolerance);
  for (const auto& [problem, uses] : samples.demands()) uses_left_[problem] = uses;
  send_line(opening);
}

void Relay::send_line(const Value& message) {
  if (!sandbox::send_bytes(socket_.get(), json::write(message) + '\n')) {
    throw JudgeError("the process that has the samples judged is gone");
  }
}

void Relay::send(std::size_t index, const Sample& sample) {
  const Candidate& attempt = sample.attempt;
  const bool whole = attempt.form == Candidate::Form::solution;
  Value::Map request = {{whole ? "solution" : "completion", attempt.text}};
  if (attempt.language != "python") request.emplace_back("language", attempt.language);
  Value::Map message = {{"id", index},
                        {"request", std::move(request)},
                        {"problem", sample.problem},
                        {"last", --uses_left_[sample.problem] == 0}};
  if (sent_.insert(sample.problem).second) {
    Value::Map shared = settings_;
    shared.emplace_back("problem", problems_.text(sample.problem));
    message.emplace_back("shared", std::move(shared));
  }
  {
    const std::scoped_lock lock(mutex_);
    problem_of_[index] = sample.problem;
  }
  send_line(message);
}

void Relay::finish_sending() { ::shutdown(socket_.get(), SHUT_WR); }

void Relay::receive(const std::function<void(std::size_t, std::size_t, Outcome)>& take) {
  const auto hear = [&](std::string_view line) {
    const Value message = json::parse(line);
    std::unique_lock lock(mutex_);
    const auto sample = problem_of_.extract(static_cast<std::size_t>(message["id"].integer()));
    lock.unlock();
    if (!sample) throw JudgeError("an answer came for a sample that was not waiting for one");
    const std::size_t problem = sample.mapped();
    take(sample.key(), problem, outcome_from(message["answer"], problems_.entries()[problem].id));
  };
  try {
    for (LineReader lines(socket_.get()); lines.read_some(hear);) {
    }
  } catch (const std::exception&) {
    ::shutdown(socket_.get(), SHUT_RDWR);  // The sender may be waiting for room.
    throw;
  }
}

}  // namespace proctor
