#include "core/judge/tests.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/value/wire.h"

namespace proctor {
namespace {

struct ByEquality {
  Equality rule;
  bool operator()(const Value& got, const Value& expected) const {
    return equal(got, expected, rule);
  }
};

constexpr std::array<std::string_view, 4> style_names = {"exit", "testlib", "kattis", "score"};

}  // namespace

CheckerStyle checker_style_named(std::string_view name) {
  const auto* found = std::ranges::find(style_names, lower(name));
  if (found == style_names.end()) {
    throw InputError(cat("unknown checker style '", shorten(name, 60),
                         "': choose from exit, testlib, kattis or score"));
  }
  return static_cast<CheckerStyle>(found - style_names.begin());
}

std::string_view name(CheckerStyle style) {
  return style_names.at(static_cast<std::size_t>(style));
}

Comparison compare_by(Equality rule) { return ByEquality{rule}; }

void CallTests::add(const Call& call) {
  std::string encoded = wire::encode(call.expected);
  const std::size_t size = encoded.size();
  calls_.push_back(
      {.name = call.name,
       .expected = {call.fetch_expected ? "" : std::move(encoded), size, call.fetch_expected},
       .caveat = call.caveat,
       .request_offset = requests_.size(),
       .must_raise = call.must_raise,
       .accepts_identical = call.comparison && call.comparison(call.expected, call.expected),
       .needs_same_size = call.comparison.target<ByEquality>() != nullptr,
       .comparison = call.comparison});
  requests_ +=
      wire::frame(Value::List{call.function, call.arguments, Value::strings(call.keywords)});
}

CallTests CallTests::first(std::size_t count) const {
  if (count >= calls_.size()) return *this;
  CallTests part;
  part.timeout_for_each_call = timeout_for_each_call;
  part.calls_.assign(calls_.begin(), calls_.begin() + static_cast<std::ptrdiff_t>(count));
  part.requests_ = requests_.substr(0, calls_[count].request_offset);
  return part;
}

Value CallTests::input(std::size_t index) const {
  const std::string_view frame = std::string_view(requests_).substr(calls_[index].request_offset);
  const Value call =
      wire::decode(frame.substr(wire::header_size, wire::frame_size(frame)), wire::trusted_bounds);
  const Value::List& arguments = call.at(1).items();
  const Value::List& keywords = call.at(2).items();
  if (keywords.empty() && !arguments.empty()) return arguments;
  Value::Map named;
  const std::size_t unnamed = arguments.size() - keywords.size();
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    named.emplace_back(at < unnamed ? Value(at) : keywords[at - unnamed], arguments[at]);
  }
  return named;
}

}  // namespace proctor
