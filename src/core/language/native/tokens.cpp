#include "core/language/native/tokens.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "core/base/text.h"

namespace proctor::native {
namespace {

constexpr std::size_t none = std::string_view::npos;

bool in_word(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter >= 0x80;
}

// Each of these gives the length of what starts `text`, or 0 where no such thing does.

std::size_t through(std::string_view text, std::string_view closer, std::size_t from) {
  const std::size_t at = text.find(closer, from);
  return at == none ? text.size() : at + closer.size();
}

std::size_t comment_length(std::string_view text, Syntax syntax) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (!text.starts_with("/*")) return 0;
  if (syntax != Syntax::rust) return through(text, "*/", 2);
  std::size_t at = 2;
  for (int depth = 1; depth > 0 && at < text.size();) {
    const std::string_view pair = text.substr(at, 2);
    const int change = pair == "/*" ? 1 : (pair == "*/" ? -1 : 0);
    depth += change;
    at += change == 0 ? 1 : 2;
  }
  return at;
}

std::size_t word_length(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::find_if_not(text, in_word) - text.begin());
}

std::size_t raw_string_length(std::string_view text, Syntax syntax) {
  if (syntax == Syntax::go) return text.starts_with('`') ? through(text, "`", 1) : 0;
  const std::string_view prefix = text.substr(0, word_length(text));
  const std::string_view rest = text.substr(prefix.size());
  if (syntax == Syntax::rust) {
    if (prefix != "r" && prefix != "br" && prefix != "cr") return 0;
    const std::size_t quote = rest.find_first_not_of('#');
    if (quote == none || rest[quote] != '"') return 0;
    return through(text, cat('"', rest.substr(0, quote)), prefix.size() + quote + 1);
  }
  constexpr std::size_t longest_delimiter = 18;
  if (!prefix.ends_with('R') || prefix.size() > 3 || !rest.starts_with('"')) return 0;
  const std::size_t open = rest.substr(0, longest_delimiter).find('(');
  if (open == none) return 0;
  return through(text, cat(')', rest.substr(1, open - 1), '"'), prefix.size() + open);
}

std::size_t quoted_length(std::string_view text, Syntax syntax) {
  const char quote = text[0];
  if (quote != '"' && quote != '\'') return 0;
  if (quote == '\'' && !text.starts_with("'\\")) {
    // Else a lifetime, or a separator of digits.
    std::string_view rest = text.substr(1);
    if (!rest.empty()) take_character(rest);
    return rest.starts_with('\'') ? text.size() - rest.size() + 1 : 0;
  }
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == quote) return at + 1;
    if (text[at] == '\n' && syntax != Syntax::rust) return at;
    if (text[at] == '\\') ++at;
  }
  return text.size();
}

Token first_token(std::string_view text, Syntax syntax) {
  const std::size_t literal =
      std::max(raw_string_length(text, syntax), quoted_length(text, syntax));
  if (literal > 0) return {Token::Kind::literal, text.substr(0, literal)};
  if (const std::size_t word = word_length(text)) return {Token::Kind::word, text.substr(0, word)};
  return {Token::Kind::mark, text.substr(0, 1)};
}

}  // namespace

Tokens::Tokens(std::string_view source, Syntax syntax)
    : end_{Token::Kind::mark, source.substr(source.size()), true} {
  if (source.starts_with("\xEF\xBB\xBF")) source.remove_prefix(3);
  for (bool starts_line = true; !source.empty();) {
    if (std::isspace(static_cast<unsigned char>(source[0])) != 0) {
      starts_line = starts_line || source[0] == '\n';
      source.remove_prefix(1);
    } else if (const std::size_t comment = comment_length(source, syntax)) {
      source.remove_prefix(comment);
    } else {
      Token& token = tokens_.emplace_back(first_token(source, syntax));
      token.starts_line = std::exchange(starts_line, false);
      source.remove_prefix(token.text.size());
    }
  }
}

bool Tokens::match(std::size_t at, Pattern pattern) const {
  return std::ranges::all_of(pattern, [&](std::string_view wanted) {
    const Token& token = (*this)[at++];
    return wanted.empty() ? token.kind == Token::Kind::word : token.text == wanted;
  });
}

std::vector<std::size_t> Tokens::find(Pattern pattern) const {
  std::vector<std::size_t> places;
  for (std::size_t at = 0; at < size(); ++at) {
    if (match(at, pattern)) places.push_back(at);
  }
  return places;
}

std::string_view Tokens::span(std::size_t first, std::size_t last) const {
  return {(*this)[first].text.begin(), (*this)[last].text.end()};
}

std::string_view unquoted(const Token& token) {
  const bool closed = token.kind == Token::Kind::literal && token.text.size() >= 2;
  return closed ? token.text.substr(1, token.text.size() - 2) : "";
}

std::string edited(std::string_view source, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {}, [](const Edit& edit) { return edit.part.begin(); });
  std::string result;
  const char* copied = source.begin();
  for (const Edit& edit : edits) {
    if (edit.part.begin() < copied) continue;
    result.append(copied, edit.part.begin()).append(edit.replacement);
    copied = edit.part.end();
  }
  return result.append(copied, source.end());
}

}  // namespace proctor::native
