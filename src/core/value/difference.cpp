#include "core/value/difference.h"

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "core/base/text.h"
#include "core/value/equality.h"
#include "core/value/repr.h"

namespace proctor {
namespace {

constexpr std::size_t longest_excerpt = 80;

struct Difference {
  std::string place, words;
  explicit operator bool() const { return !words.empty(); }
};

std::string excerpt(const Value& value) { return repr(value, longest_excerpt); }

bool is_ordered(const Value& value) {
  return value.kind() == Value::Kind::list || value.kind() == Value::Kind::tuple;
}

Difference find(const Value& got, const Value& expected);

Difference in_lists(const Value::List& got, const Value::List& expected) {
  for (std::size_t at = 0; at < std::min(got.size(), expected.size()); ++at) {
    if (const Difference inner = find(got[at], expected[at])) {
      return {cat('[', at, ']', inner.place), inner.words};
    }
  }
  if (got.size() == expected.size()) return {};
  return {"", cat("expected ", expected.size(), " items, got ", got.size())};
}

// Entries are paired by position, as searching a hostile map for each key would be quadratic.
Difference in_maps(const Value& got, const Value& expected) {
  if (equal(got, expected, {.tuples_are_lists = true})) return {};
  const Value::Map &ours = got.entries(), &theirs = expected.entries();
  for (std::size_t at = 0; at < std::min(ours.size(), theirs.size()); ++at) {
    const auto& [key, value] = theirs[at];
    if (ours[at].first.kind() != key.kind()) {
      return {"", cat("expected the key ", excerpt(key), ", got ", excerpt(ours[at].first))};
    }
    if (!equal(ours[at].first, key)) break;
    if (const Difference inner = find(ours[at].second, value)) {
      return {cat('[', excerpt(key), ']', inner.place), inner.words};
    }
  }
  return {"", "the entries differ"};
}

Difference in_strings(std::string_view got, std::string_view expected) {
  if (got == expected) return {};
  auto at = static_cast<std::size_t>(std::ranges::mismatch(got, expected).in1 - got.begin());
  const auto continues = [](char byte) { return (static_cast<unsigned>(byte) & 0xC0U) == 0x80; };
  while (at > 0 && at < got.size() && continues(got[at])) --at;
  return {"", cat("from byte ", at, ", expected ", excerpt(expected.substr(at)), ", got ",
                  excerpt(got.substr(at)))};
}

Difference find(const Value& got, const Value& expected) {
  if (is_ordered(got) && is_ordered(expected)) return in_lists(got.items(), expected.items());
  if (got.is_map() && expected.is_map()) return in_maps(got, expected);
  if (got.is_string() && expected.is_string()) return in_strings(got.text(), expected.text());
  if (equal(got, expected)) return {};
  if (got.kind() == expected.kind()) {
    return {"", cat("expected ", excerpt(expected), ", got ", excerpt(got))};
  }
  return {"", cat("expected ", describe(expected.kind()), ", got ", describe(got.kind()), ": ",
                  excerpt(got))};
}

}  // namespace

std::string first_difference(const Value& got, const Value& expected) {
  const Difference found = find(got, expected);
  return found.place.empty() ? found.words : cat("at ", found.place, ": ", found.words);
}

}  // namespace proctor
