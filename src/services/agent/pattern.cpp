// The matcher recurses once for each state, so their number bounds its stack.
#define _GLIBCXX_REGEX_STATE_LIMIT 5000

#include "services/agent/pattern.h"

#include <regex>

#include "core/base/error.h"
#include "core/base/text.h"

namespace proctor::agent {
namespace {

constexpr std::size_t longest_pattern = 1000;

std::wstring wide(std::string_view text) {
  std::wstring characters;
  while (!text.empty()) characters += static_cast<wchar_t>(take_character(text));
  return characters;
}

// The library would take these for the letters themselves.
bool has_unknown_escape(std::string_view source) {
  for (std::size_t at = 0; at + 1 < source.size(); ++at) {
    if (source[at] != '\\') continue;
    ++at;
    if (contains("pPk", source.substr(at, 1))) return true;
  }
  return false;
}

}  // namespace

struct Pattern::Compiled {
  std::wregex expression;
};

Pattern::Pattern(std::string_view source) {
  const auto refusal = [&] {
    return InputError(cat("the schema's pattern '", shorten(source, 100), "' cannot be checked"));
  };
  if (source.size() > longest_pattern || has_unknown_escape(source)) throw refusal();
  constexpr auto syntax =
      std::regex::ECMAScript | std::regex::nosubs | std::regex_constants::__polynomial;
  try {
    // Alone first, so that a stray bracket cannot close the group around it.
    std::wregex expression(wide(source), syntax);
    // One pass over the text, instead of one from each character.
    expression.assign(L"[^]*(?:" + wide(source) + L")", syntax);
    compiled_ = std::make_shared<Compiled>(Compiled{std::move(expression)});
  } catch (const std::regex_error&) {
    throw refusal();
  }
}

bool Pattern::is_found_in(std::string_view text) const {
  return std::regex_search(wide(text), compiled_->expression,
                           std::regex_constants::match_continuous);
}

}  // namespace proctor::agent
