#include "services/agent/answer.h"

#include <optional>

#include "core/base/text.h"
#include "core/value/json.h"
#include "services/agent/schema.h"

namespace proctor::agent {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr int most_unclosed = 50;

/// The length of the bracketed text at the start, or `none`.
std::size_t bracketed_size(std::string_view text) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (quoted && byte == '\\') ++at;
    if (byte == '"') quoted = !quoted;
    if (quoted) continue;
    if (byte == '{' || byte == '[') ++depth;
    if ((byte == '}' || byte == ']') && --depth == 0) return at + 1;
  }
  return none;
}

/// Parts of the text that may be JSON, the likeliest last.
std::vector<std::string_view> candidates(std::string_view text) {
  std::vector<std::string_view> found{text.substr(text.rfind('\n') + 1)};
  int unclosed = 0;
  for (auto at = text.find_first_of("{["); at != none && unclosed < most_unclosed;) {
    const std::size_t size = bracketed_size(text.substr(at));
    if (size == none) ++unclosed;
    if (size != none) found.push_back(text.substr(at, size));
    at = text.find_first_of("{[", at + (size == none ? 1 : size));
  }
  if (const std::size_t close = text.rfind("\n```"); close != none && close > 0) {
    const std::size_t start = text.find('\n', text.rfind("```", close));
    if (start < close) found.push_back(text.substr(start, close - start));
  }
  found.push_back(text);
  return found;
}

std::string summary_around(std::string_view text, std::string_view value) {
  const auto start = static_cast<std::size_t>(value.data() - text.data());
  for (const std::string_view side : {text.substr(0, start), text.substr(start + value.size())}) {
    for (const std::string_view line : split(side, '\n')) {
      if (!trim(line).empty() && !contains(line, "```")) return shorten(trim(line), 300);
    }
  }
  return cat("The answer is ", shorten(trim(value), 300));
}

}  // namespace

Answer read_answer(std::string_view text, const Value& schema) {
  // Some servers leave a model's reasoning in its reply.
  constexpr std::string_view reasoning_end = "</think>";
  const std::size_t end = text.find(reasoning_end);
  if (end != none && trim(text).starts_with("<think>")) {
    text.remove_prefix(end + reasoning_end.size());
  }
  text = trim(text);

  std::optional<Answer> likeliest;
  const std::vector<std::string_view> parts = candidates(text);
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    Value value;
    try {
      value = json::parse(*part);
    } catch (const ValueError&) {
      continue;
    }
    Answer answer{value, summary_around(text, *part), mismatches(value, schema)};
    if (answer.problems.empty()) return answer;
    if (!likeliest) likeliest = std::move(answer);
  }
  return likeliest.value_or(Answer{.problems = {"the reply holds no JSON value"}});
}

}  // namespace proctor::agent
