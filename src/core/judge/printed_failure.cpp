#include "core/judge/printed_failure.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "core/base/text.h"

namespace proctor {
namespace {

using Words = std::vector<std::string_view>;

constexpr std::array<std::string_view, 3> crosses = {"✗", "✘", "❌"};
constexpr std::array approvals = {"pass", "passed", "ok", "correctly", "success", "succeeded"};

Words words_of(std::string_view line) {
  const auto is_part = [](unsigned char letter) { return std::isalnum(letter) != 0; };
  Words words;
  for (auto at = line.begin(); (at = std::find_if(at, line.end(), is_part)) != line.end();) {
    const auto end = std::find_if_not(at, line.end(), is_part);
    words.emplace_back(at, end);
    at = end;
  }
  return words;
}

// "FAIL add", "Failed: add" or "Test 3 failed", but not "0 failed" or "a request that failed".
bool announces_failure(const Words& words, std::size_t at) {
  const std::string word = lower(words[at]), first = lower(words.front());
  if (word != "fail" && word != "failed") return false;
  const bool is_last = at + 1 == words.size();
  const bool counts_none =
      (at > 0 && words[at - 1] == "0" && (at == 1 || words[at - 2] != "Test")) ||
      (!is_last && words[at + 1] == "0" && at + 2 == words.size());
  const bool is_shouted = words[at].starts_with("FA");
  const bool is_of_test = first.starts_with("test") || first.starts_with("assertion");
  const bool opens_line = at == 0 && (is_last || (words[1] != "to" && words[1] != "with"));
  return !counts_none && (is_shouted || opens_line || (is_of_test && at < 4));
}

bool says_failure(std::string_view line, std::string_view source) {
  const Words words = words_of(line);
  for (const std::string_view cross : crosses) {
    if (line.starts_with(cross) && contains(source, cross)) {
      return std::ranges::none_of(words,
                                  [](auto word) { return lower(word).starts_with("fail"); }) ||
             std::ranges::count(words, "0") == 0;
    }
  }
  const auto approves = [](auto word) { return std::ranges::count(approvals, lower(word)) > 0; };
  if (std::ranges::any_of(words, approves) || contains(line, "as expected")) return false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (announces_failure(words, at) && contains(source, words[at])) return true;
  }
  return false;
}

}  // namespace

std::optional<std::string> printed_failure(std::string_view source, std::string_view printed) {
  const bool asserts = contains(source, "assert") || contains(source, "throw");
  if (printed.empty() || (asserts && !contains(source, "catch"))) return std::nullopt;
  for (const std::string_view line : split(printed, '\n')) {
    if (says_failure(trim(line), source)) return std::string(trim(line));
  }
  return std::nullopt;
}

}  // namespace proctor
