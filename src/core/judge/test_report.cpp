#include "core/judge/test_report.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/base/text.h"
#include "core/value/wire.h"

namespace proctor {
namespace {

// A failure may show a value that was itself too deep to pass.
constexpr wire::Bounds event_bounds{.depth = 2100, .items = wire::guest_bounds.items + 100};
constexpr std::size_t longest_name = 1000;

}  // namespace

void TestReport::hear(std::string_view frame) {
  try {
    take(wire::decode(frame, event_bounds));
  } catch (const ValueError&) {
    ending = Ending::reported;
    failure = broke_protocol();
  }
}

std::size_t TestReport::case_named(const std::string& name) {
  const auto planned = not_run_.lower_bound(name);
  if (planned == not_run_.end() || planned->first != name) {
    cases.push_back({.name = shorten(name, longest_name)});
    return cases.size() - 1;
  }
  return not_run_.extract(planned).mapped();
}

void TestReport::take(const Value& event) {
  const std::string& kind = event.at(0).text();
  if (event.at(1).text() != token_) throw ValueError("the token is wrong");
  if (kind == "plan") {
    for (const Value& name : event.at(2).items()) {
      cases.push_back({.name = shorten(name.text(), longest_name)});
      not_run_.emplace(name.text(), cases.size() - 1);
    }
  } else if (kind == "start") {
    running_ = case_named(event.at(2).text());
    restarts_clock = resumable_;
  } else if (kind == "ready") {
    restarts_clock = !std::exchange(ready_, true);
    is_preparing = false;
  } else if (kind == "preparing") {
    is_preparing = !ready_;
  } else if (kind == "overhead") {
    overhead += std::chrono::milliseconds(std::max<std::int64_t>(0, event.at(2).integer()));
  } else if (kind == "namesakes") {
    has_namesakes = true;
  } else if (kind == "resumable") {
    resumable_ = true;
  } else if (kind == "case" || kind == "skipped") {
    const std::string& name = event.at(2).text();
    const bool started = running_ && cases[*running_].name == shorten(name, longest_name);
    CaseResult& result = cases[started ? *running_ : case_named(name)];
    result.skipped = kind == "skipped";
    if (result.skipped) {
      result.status = Status::passed;
      result.message = shorten(event.at(3).text(), longest_name);
    } else if (event.at(3).is_null()) {
      result.status = Status::passed;
    } else {
      Failure::read(event.at(3)).blame(result);
    }
    if (started) running_.reset();
  } else if (kind == "note") {
    notes.push_back(shorten(event.at(2).text(), longest_name));
  } else if (kind == "signal") {
    signals.push_back({event.at(2).text(), event.at(3).text()});
  } else if (kind == "deferred") {
    deferred.push_back({event.at(2).text(), shorten(event.at(3).text(), longest_name)});
    cases[case_named(deferred.back().name)].integrity = Integrity::shared;
  } else if (kind == "unfit" || kind == "fault") {
    reason = event.at(2).text();
    ending = kind == "unfit" ? Ending::unfit : Ending::fault;
  } else if (kind == "missing") {
    reason = event.at(2).text();
    remedy = event.at(3).text();
    ending = Ending::missing;
  } else if (kind == "end") {
    if (!event.at(2).is_null()) failure = Failure::read(event.at(2));
    ending = Ending::reported;
  } else if (kind == "again") {
    again_ = true;
    ending = Ending::reported;
  } else if (kind == "exit") {
    ending = Ending::own_exit;
  } else if (kind == "lost") {
    ending = Ending::lost;
  } else if (kind == "unsealable") {
    reason = event.at(2).text();
    ending = Ending::unsealable;
  } else {
    throw ValueError("an unknown event");
  }
}

void TestReport::write_to(Trial& trial, const std::string& file_name) && {
  if (cases.empty()) {
    running_ = 0;
    cases.push_back({.name = file_name, .status = Status::passed});
  }
  const bool all_passed = std::ranges::all_of(cases, [](const CaseResult& result) {
    return result.status == Status::passed || result.integrity == Integrity::shared;
  });
  if (failure && !running_ && all_passed) {
    // A case of its own, so that the counts never read as full marks.
    running_ = cases.size();
    cases.push_back({.name = file_name});
  }
  trial.verdict.cases = std::move(cases);
  std::set<std::string> known(trial.verdict.notes.begin(), trial.verdict.notes.end());
  for (const std::string& note : notes) {
    if (known.insert(note).second) trial.verdict.notes.push_back(note);
  }
  for (const Signal& signal : signals) trial.verdict.signal(signal.kind, signal.detail);
  if (!failure) return;
  if (running_) {
    failure->blame(trial.verdict.cases[*running_]);
  } else if (trial.verdict.first_failure() == nullptr) {
    trial.fail(*failure);
  }
}

}  // namespace proctor
