#include "core/judge/trial.h"

#include <algorithm>
#include <csignal>
#include <cstring>

#include "core/base/text.h"
#include "core/judge/lane.h"
#include "core/sandbox/keeper/headroom.h"
#include "core/value/repr.h"
#include "core/value/wire.h"

namespace proctor {
namespace {

using Cause = sandbox::Exit::Cause;
using Event = sandbox::Supervisor::Event;

constexpr std::size_t longest_message = 8000;
constexpr std::size_t largest_kept = 65536;

std::string text_of(const Value& value) {
  return value.is_null() ? "" : shorten(value.text(), longest_message);
}

void append_kept(std::string& kept, const std::string& more) {
  kept.append(more, 0, largest_kept - std::min(largest_kept, kept.size()));
}

Failure flooded() { return {Status::output_limit, "it printed more than the limit on output"}; }

}  // namespace

Failure broke_protocol() { return {Status::tampered, "the solution wrote to the judge's channel"}; }

Value for_report(const Value& value, std::size_t encoded_size) {
  return encoded_size <= largest_kept ? value : Value::opaque(repr(value, 2000));
}

Failure Failure::read(const Value& reported) {
  const std::optional<Status> status = status_named(reported["status"].text());
  if (!status || status == Status::passed || status == Status::not_run) {
    throw ValueError("that is no failure");
  }
  const auto value = [&](std::string_view key) -> std::optional<Value> {
    const Value* found = reported.find(key);
    if (found == nullptr) return std::nullopt;
    return for_report(*found, wire::encode(*found).size());
  };
  return {*status,
          text_of(reported["message"]),
          text_of(reported["traceback"]),
          value("input"),
          value("expected"),
          value("got"),
          reported.find("gave_up") != nullptr};
}

void Failure::blame(CaseResult& result) const {
  result.status = status;
  result.message = message;
  result.traceback = traceback;
  if (input) result.input = input;
  if (expected) result.expected = expected;
  if (got) result.got = got;
}

Build Trial::try_build(Purpose purpose, const TestProgram* tests) const {
  return lane.runtime(language).build(
      {purpose, submission, tests, settings.memory, false, settings.cold});
}

std::optional<Program> Trial::build(Purpose purpose, const TestProgram* tests) {
  return accept(try_build(purpose, tests));
}

std::optional<Program> Trial::accept(Build built) {
  if (auto* program = std::get_if<Program>(&built)) {
    out_of_memory_text = program->out_of_memory_text;
    crash_marks = program->crash_marks;
    held_others = held_others || program->holds_others;
    for (const std::string& note : program->notes) {
      if (std::ranges::count(verdict.notes, note) == 0) verdict.notes.push_back(note);
    }
    return std::move(*program);
  }
  fail({Status::compile_error, shorten(std::get<CompileError>(built).message, longest_message)});
  return std::nullopt;
}

std::optional<Failure> Trial::finish(sandbox::Process& process, Seconds grace) {
  const sandbox::Exit& exit = process.stop(grace);
  append_kept(verdict.output, process.output());
  append_kept(verdict.errors, process.errors());
  verdict.cpu += process.usage().cpu;
  verdict.peak_memory = std::max(verdict.peak_memory, process.usage().peak_memory);
  const bool aborted = exit.cause == Cause::signalled && !out_of_memory_text.empty() &&
                       contains(process.errors(), out_of_memory_text);
  switch (aborted ? Cause::memory_limit : exit.cause) {
    case Cause::memory_limit:
      return Failure{Status::memory_limit, "it used more than " + to_string(settings.memory)};
    case Cause::task_limit:
      return Failure{Status::runtime_error, "it passed the limit on processes and threads"};
    case Cause::disk_limit:
      return Failure{Status::runtime_error, "it passed the limit on disk space and files"};
    case Cause::exited:
    case Cause::signalled:
    case Cause::stopped:
      break;
  }
  return process.flooded() ? std::optional(flooded()) : std::nullopt;
}

Failure Trial::cut_short(Event event, const sandbox::Process& process) const {
  if (event == Event::time_limit) {
    if (process.deadlocked())
      return {Status::time_limit, "it would wait for ever: nothing can wake any of its threads"};
    return {Status::time_limit, "it ran for more than " + to_string(settings.timeout)};
  }
  if (event == Event::output_limit) return flooded();
  if (event != Event::ended) return broke_protocol();
  if (std::optional<Failure> crash = described_crash(process)) return *crash;
  const sandbox::Exit& exit = *process.exit();
  if (exit.cause == Cause::signalled) {
    return {Status::runtime_error,
            cat("it was ended by signal ", exit.code, " (", ::strsignal(exit.code), ')')};
  }
  if (exit.cause == Cause::stopped) return broke_protocol();
  return {.status = Status::incomplete,
          .message = cat("it exited with code ", exit.code, " before the tests ended"),
          .gave_up = exit.code != 0};
}

std::optional<Failure> Trial::described_crash(const sandbox::Process& process) const {
  const std::string_view errors = process.errors();
  std::size_t start = std::string_view::npos;
  for (const std::string_view mark : crash_marks) start = std::min(start, errors.find(mark));
  if (start == std::string_view::npos || process.exit()->succeeded()) return std::nullopt;
  // From the start of that line, to the blank line or the advice that follows the account.
  std::string_view account = errors.substr(errors.rfind('\n', start) + 1);
  account = account.substr(0, std::min(account.find("\n\n"), account.find("\nnote: ")));
  return Failure{Status::runtime_error, shorten(trim(account), 1000)};
}

void Trial::fail(const Failure& failure) {
  failed = true;
  verdict.status = failure.status;
  verdict.message = failure.message;
  if (!failure.traceback.empty()) verdict.message += '\n' + failure.traceback;
}

Verdict Trial::conclude() && {
  if (verdict.has(Status::tampered)) {
    verdict.signal("broke_protocol", broke_protocol().message);
  }
  const CaseResult* first = verdict.first_failure();
  if (failed || first != nullptr) {
    const std::string account = cat(verdict.message, verdict.errors, first ? first->message : "");
    if (contains(lower(account), "too many open files")) {
      sandbox::require_open_files(sandbox::most_open_files);
    }
  }
  if (failed) return std::move(verdict);
  if (first != nullptr) {
    verdict.status = first->status;
  } else if (!verdict.cases.empty() && verdict.passed() == verdict.cases.size()) {
    verdict.status = Status::passed;
  } else {
    fail({Status::incomplete, "not every test ran"});
  }
  return std::move(verdict);
}

}  // namespace proctor
