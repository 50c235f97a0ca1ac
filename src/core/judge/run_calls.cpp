#include "core/judge/run_calls.h"

#include "core/base/text.h"
#include "core/value/difference.h"
#include "core/value/json.h"
#include "core/value/wire.h"

namespace proctor {
namespace {

using Event = sandbox::Supervisor::Event;

// How `["value", result]` begins, after the tag of a list or a tuple.
constexpr std::string_view value_event{"\2\0\0\0u\5\0\0\0value", 14};
constexpr wire::Bounds report_bounds{.depth = 8, .items = 1000};
// So many items more than were expected are still decoded, to be shown.
constexpr std::size_t spare_items = 100'000;

// A report cuts a large value short, and its JSON writes a set as a list and any key as a string.
bool hides_difference(const Value& got, const Value& reported, const Value& expected) {
  if (reported.kind() != got.kind()) return true;
  if (holds(got, Value::Kind::set) && !holds(expected, Value::Kind::set)) return true;
  return got.kind() == expected.kind() && json::write(got) == json::write(expected);
}

bool is_set(const Value& value) {
  return value.kind() == Value::Kind::set || value.kind() == Value::Kind::frozen_set;
}

class CallRun {
 public:
  CallRun(Trial& trial, const CallTests& tests, bool literal)
      : trial_(trial), tests_(tests), cases_(trial.verdict.cases), literal_(literal) {
    cases_.reserve(tests.calls().size());
    for (const CallTests::Prepared& call : tests.calls()) cases_.push_back({.name = call.name});
  }

  bool run() {
    std::optional<Program> program = trial_.build(Purpose::calls);
    if (!program) return true;
    if (literal_) program->request.emplace_back("plain_only", true);
    sandbox::Process process(*program->box, program->job);
    process.send(wire::frame(std::move(program->request)));
    process.send_borrowed(tests_.requests());
    process.finish_sending();

    sandbox::Supervisor supervisor(process, trial_.settings.timeout);
    Event event = Event::frame;
    while (!over_ && (event = supervisor.next()) == Event::frame) {
      hear(supervisor.frame());
      if (tests_.timeout_for_each_call) supervisor.restart_clock();
    }
    if (const std::optional<Failure> limit = trial_.finish(process, grace())) {
      abort(*limit);
    } else if (event != Event::frame) {
      const bool garbled = event == Event::ended && supervisor.has_unread_bytes() &&
                           process.exit()->cause == sandbox::Exit::Cause::exited;
      abort(garbled ? broke_protocol() : trial_.cut_short(event, process));
    }
    return plain_;
  }

 private:
  // A driver that has answered every call is about to exit, which is cheaper than a kill.
  Seconds grace() const { return Seconds(next_ == cases_.size() ? 0.002 : 0); }

  void hear(std::string_view frame) {
    try {
      if (ready_ && frame.size() > 1 && frame.substr(1).starts_with(value_event)) {
        judge_value(frame.substr(1 + value_event.size()));
        if (plain_) advance();
        return;
      }
      const Value event = wire::decode(frame, report_bounds);
      const std::string& kind = event.at(0).text();
      if (kind == "ready" && !ready_) {
        ready_ = true;
        over_ = cases_.empty();
      } else if (kind == "failed") {
        abort(Failure::read(event.at(1)));
      } else if (kind == "not_plain" && literal_) {
        plain_ = false;
        over_ = true;
      } else if (ready_ && (kind == "raised" || kind == "refused")) {
        judge_exception(Failure::read(event.at(1)), kind == "raised");
        advance();
      } else {
        abort(broke_protocol());
      }
    } catch (const ValueError&) {
      abort(broke_protocol());
    }
  }

  void judge_value(std::string_view encoded) {
    const CallTests::Prepared& call = tests_.calls()[next_];
    CaseResult& result = cases_[next_];
    const bool identical = !call.must_raise && call.accepts_identical && call.expected.is(encoded);
    result.status = identical ? Status::passed : Status::wrong_answer;
    if (identical && !trial_.settings.describe_passed) return;
    wire::Bounds bounds = wire::guest_bounds;
    if (call.needs_same_size) {
      bounds.items = std::min(bounds.items, call.expected.size + spare_items);
    }
    try {
      const Value got = wire::decode(encoded, bounds);
      // A set's order does not cross, and `list(f(x)) == [...]` depends on it.
      if (literal_ && is_set(got) && !is_set(expected(next_))) {
        plain_ = false;
        over_ = true;
        return;
      }
      if (call.must_raise) {
        result.message = "it returned, but should have raised an exception";
      } else if (!call.comparison || identical || call.comparison(got, expected(next_))) {
        result.status = Status::passed;
      }
      if (result.status != Status::passed || trial_.settings.describe_passed) {
        result.got = call.comparison ? for_report(got, encoded.size()) : got;
      }
      if (result.status != Status::passed && !call.must_raise && !literal_) {
        const Value wanted = expected(next_);
        if (hides_difference(got, *result.got, wanted))
          result.message = first_difference(got, wanted);
      }
    } catch (const ValueError& error) {
      result.message = error.what();
    }
  }

  void judge_exception(const Failure& failure, bool raised_inside) {
    if (raised_inside && tests_.calls()[next_].must_raise) {
      cases_[next_].status = Status::passed;
    } else {
      failure.blame(cases_[next_]);
    }
  }

  Value expected(std::size_t index) const {
    return wire::decode(tests_.calls()[index].expected.encoded(), wire::trusted_bounds);
  }

  void describe(std::size_t index) {
    CaseResult& result = cases_[index];
    if (result.status == Status::passed && !trial_.settings.describe_passed) return;
    result.input = tests_.input(index);
    result.expected = expected(index);
    const std::string& caveat = tests_.calls()[index].caveat;
    if (result.status != Status::passed && !caveat.empty()) {
      result.message += cat(result.message.empty() ? "" : "\n", caveat);
    }
  }

  void advance() {
    describe(next_);
    stopped_at_failure_ = trial_.settings.fail_fast && cases_[next_].status != Status::passed;
    over_ = ++next_ == cases_.size() || stopped_at_failure_;
  }

  // The driver runs ahead of us, so what happens after the failure that we stop at does not count.
  void abort(const Failure& failure) {
    over_ = true;
    if (stopped_at_failure_) return;
    if (failure.feigns_success()) trial_.verdict.signal("exited", failure.message);
    if (!ready_ || cases_.empty()) return trial_.fail(failure);
    const std::size_t index = std::min(next_, cases_.size() - 1);
    failure.blame(cases_[index]);
    describe(index);
  }

  Trial& trial_;
  const CallTests& tests_;
  std::vector<CaseResult>& cases_;
  bool literal_;
  std::size_t next_ = 0;
  bool ready_ = false;
  bool over_ = false;
  bool stopped_at_failure_ = false;
  bool plain_ = true;
};

}  // namespace

void run_calls(Trial& trial, const CallTests& tests) { CallRun(trial, tests, false).run(); }

bool run_literal_calls(Trial& trial, const CallTests& tests) {
  return CallRun(trial, tests, true).run();
}

}  // namespace proctor
