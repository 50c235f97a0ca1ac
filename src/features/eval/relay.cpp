#include "features/eval/relay.h"

#include <sys/socket.h>

#include "core/base/lines.h"
#include "core/base/text.h"
#include "core/sandbox/messages.h"
#include "core/value/json.h"

namespace proctor {
namespace {

Outcome outcome_from(const Value& answer, const std::string& problem) {
  if (status_named(answer["status"].text())) return read_outcome(answer);
  return judge_error(cat("problem ", problem, ": ", answer["message"].text()));
}

Value timeout_of(const RunSettings& settings) {
  if (settings.time_source == TimeSource::fixed) return settings.timeout.count();
  return settings.time_source == TimeSource::row ? "row" : "auto";
}

Value::Map request_for(const Candidate& attempt) {
  Value::Map request, files;
  for (const File& file : attempt.files) files.emplace_back(file.name, file.content);
  if (files.empty()) {
    const bool whole = attempt.form == Candidate::Form::solution;
    request.emplace_back(whole ? "solution" : "completion", attempt.text);
  } else {
    request.emplace_back("files", std::move(files));
  }
  if (!attempt.language.empty()) request.emplace_back("language", attempt.language);
  return request;
}

}  // namespace

Relay::Relay(Fd socket, const Value& opening, const ProblemSet& problems, const Samples& samples,
             const RunSettings& settings, const PrepareOptions& preparation)
    : socket_(std::move(socket)),
      problems_(problems),
      settings_{{"timeout", timeout_of(settings)},
                {"integrity", settings.integrity ? name(*settings.integrity) : "auto"},
                {"fail_fast", settings.fail_fast},
                {"reveal", "summary"}} {
  if (settings.memory_is_chosen) settings_.emplace_back("memory", settings.memory.count);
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
  Value::Map message = {{"id", index},
                        {"request", request_for(sample.attempt)},
                        {"problem", sample.problem},
                        {"last", --uses_left_[sample.problem] == 0}};
  if (sent_.insert(sample.problem).second) {
    Value::Map shared = settings_;
    shared.emplace_back("format", problems_.entries()[sample.problem].format->name);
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
