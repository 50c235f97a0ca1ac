#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace proctor::review {

/// The hash of a stem, so that "executes" and "execution" are one word.
using Word = std::uint64_t;

/// The words, numbers and operators of lower-case text. "." stands for the end of a sentence, and
/// "n't" becomes "not".
std::vector<std::string_view> tokens_of(std::string_view text);

Word word_of(std::string_view token);

/// A key for two words in this order.
constexpr Word followed_by(Word first, Word second) { return first * 31 + second; }

class WordSet {
 public:
  WordSet() = default;
  explicit WordSet(std::string_view text);
  explicit WordSet(std::vector<Word> words);

  static const WordSet none;

  bool has(Word word) const;
  const std::vector<Word>& words() const { return sorted_; }

 private:
  std::vector<Word> sorted_;
  std::bitset<2048> maybe_;  ///< Answers most questions without a search.
};

/// Words in order, with a few others allowed between them, in one sentence.
struct Phrase {
  std::vector<std::vector<Word>> parts;  ///< The alternatives for each place.
  bool is_quotation = false;  ///< Of code: it has no gaps, and counts whatever words it has.
};

/// Lower-case text, ready to be searched for phrases.
class Text {
 public:
  explicit Text(std::string_view text);

  const std::vector<Word>& words() const { return words_; }
  bool has(Word word) const { return set_.has(word); }

  /// Whether the text holds the phrase, with at least one word that is not in `given`.
  bool says(const Phrase& phrase, const WordSet& given = WordSet::none) const;

 private:
  bool continues(const Phrase& phrase, std::size_t part, std::size_t at, const WordSet& given,
                 bool has_own_word) const;

  std::vector<Word> words_;
  WordSet set_;
};

/// Whether lower-case text is a heap of terms, without the small words that make a statement.
/// Words of `code` do not add to the heap.
bool is_word_list(std::string_view text, const WordSet& code);

}  // namespace proctor::review
