#include "core/judge/warm_cases.h"

#include <algorithm>

#include "core/value/wire.h"

namespace proctor {
namespace {

constexpr std::size_t fewest_cases = 3;
constexpr std::size_t largest_input = 65536;
constexpr int most_starts = 3;
// Beside a case that takes longer, the start of a process is small.
constexpr Seconds longest_case{1};

}  // namespace

WarmCases::WarmCases(Trial& trial, const Program& program, std::size_t case_count)
    : trial_(trial), program_(program) {
  const bool offered = Value(program.request).find("repeatable") != nullptr;
  if (offered && case_count >= fewest_cases) starts_left_ = most_starts;
}

std::optional<std::string> WarmCases::output(std::string_view input) {
  if (!process_ && starts_left_ > 0 && input.size() <= largest_input) {
    --starts_left_;
    Value::Map request = program_.request;
    request.emplace_back("repeat", true);
    process_.emplace(*program_.box, program_.job);
    process_->send(wire::frame(std::move(request)));
  }
  std::optional<std::string> printed;
  if (process_ && input.size() <= largest_input) printed = ask(input);
  if (!printed) finish();
  return printed;
}

void WarmCases::finish() {
  if (process_) trial_.finish(*process_);
  process_.reset();
}

std::optional<std::string> WarmCases::ask(std::string_view input) {
  process_->send(wire::frame(Value::bytes(std::string(input))));
  sandbox::Supervisor supervisor(*process_, std::min(longest_case, trial_.settings.timeout));
  const sandbox::Supervisor::Event event = supervisor.next();
  if (event == sandbox::Supervisor::Event::time_limit) starts_left_ = 0;
  if (event != sandbox::Supervisor::Event::frame) return std::nullopt;
  try {
    const Value answer = wire::decode(supervisor.frame(), {.depth = 8, .items = 1000});
    if (answer.at(0).text() == "printed") return answer.at(1).text();
  } catch (const ValueError&) {
    starts_left_ = 0;
  }
  return std::nullopt;
}

}  // namespace proctor
