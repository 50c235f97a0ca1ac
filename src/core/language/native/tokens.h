#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

// Enough of a reader for C, C++, Go and Rust to tell code from comments and strings.
namespace proctor::native {

enum class Syntax { c, go, rust };

struct Token {
  enum class Kind { word, literal, mark };
  Kind kind;
  std::string_view text;  ///< A part of the source. A mark is one character; a string has quotes.
  bool starts_line;
};

/// The tokens of a source, which must outlive them. Any bytes are accepted.
class Tokens {
 public:
  Tokens(std::string_view source, Syntax syntax);

  std::size_t size() const { return tokens_.size(); }
  /// An empty mark where there is no such token, so that `at - 1` and `at + 1` need no check.
  const Token& operator[](std::size_t at) const { return at < size() ? tokens_[at] : end_; }

  /// In a pattern, "" stands for any word.
  using Pattern = std::initializer_list<std::string_view>;
  bool match(std::size_t at, Pattern pattern) const;
  std::vector<std::size_t> find(Pattern pattern) const;
  bool has(Pattern pattern) const { return !find(pattern).empty(); }

  /// The source from the token `first` to the token `last`, both included.
  std::string_view span(std::size_t first, std::size_t last) const;

 private:
  std::vector<Token> tokens_;
  Token end_;
};

/// A string literal without its quotes.
std::string_view unquoted(const Token& token);

struct Edit {
  std::string_view part;  ///< Of the source.
  std::string replacement;
};

/// Of edits that overlap, the one that starts first is made.
std::string edited(std::string_view source, std::vector<Edit> edits);

}  // namespace proctor::native
