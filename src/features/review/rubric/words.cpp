#include "features/review/rubric/words.h"

#include <algorithm>
#include <utility>

#include "core/base/text.h"

namespace proctor::review {
namespace {

constexpr std::size_t widest_gap = 3;
constexpr std::size_t longest_run_of_terms = 8;

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || c == '_'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_character(char c) { return is_letter(c) || is_digit(c); }

bool drop_ending(std::string& word, std::string_view ending, std::size_t least_left) {
  if (word.size() < ending.size() + least_left || word.back() != ending.back()) return false;
  if (!word.ends_with(ending)) return false;
  word.resize(word.size() - ending.size());
  return true;
}

std::string stem_of(std::string_view token) {
  std::string word(token);
  // Without their "e", these would be other words.
  if (!is_letter(word.back()) || word == "one" || word == "none" || word == "note") return word;
  std::ranges::replace(word, 'z', 's');
  if (!word.ends_with("ss")) drop_ending(word, "s", 3);
  drop_ending(word, "ly", 4);
  if (!drop_ending(word, "ing", 2) && !drop_ending(word, "ion", 4) && !word.ends_with("eed")) {
    drop_ending(word, "ed", 2);
  }
  drop_ending(word, "e", 2);
  drop_ending(word, "at", 4);
  if (word.back() == 'y') word.back() = 'i';
  if (word.size() > 3 && word.back() == word[word.size() - 2]) word.pop_back();
  return word;
}

std::size_t operator_size(std::string_view text) {
  for (const std::string_view pair : {"<=", ">=", "==", "!=", "//", "**", "<<", ">>", "..", "[]"}) {
    if (text.starts_with(pair)) return 2;
  }
  return contains("<>+-*/%&|^", text.substr(0, 1)) ? 1 : 0;
}

const Word sentence_end = '.';

// Not those between two of the code's own words, as in a corrected list that a finding quotes.
std::size_t own_commas(std::string_view text, const WordSet& code) {
  std::size_t commas = 0;
  std::vector<std::string_view> before;
  for (const std::string_view piece : split(text, ',')) {
    std::vector<std::string_view> after = tokens_of(piece);
    if (after.empty()) continue;
    if (!before.empty() && !(code.has(word_of(before.back())) && code.has(word_of(after[0])))) {
      ++commas;
    }
    before = std::move(after);
  }
  return commas;
}

// "the", "because", "makes": those that any statement has, whatever it is about.
bool is_small_word(Word word) {
  static const WordSet small_words(
      "and or a an the this that these those it its they them their we you your our is are was "
      "were be been has have had do does can could may might will would should must not no never "
      "of in on "
      "at to for from by with without into onto as so if when while because since than then which "
      "who what whose where how but also only each every any all both after before until unless "
      "via through over under instead rather here there up out off per across between inside "
      "use let allow enable permit cause make give get lead mean become keep take need");
  return small_words.has(word);
}

}  // namespace

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] == ' ') {
      ++at;
      continue;
    }
    const std::string_view rest = text.substr(at);
    const char next = rest.size() > 1 ? rest[1] : ' ';
    std::size_t size = 1;
    if (is_word_character(rest[0])) {
      size = std::ranges::find_if_not(rest, is_word_character) - rest.begin();
      const std::string_view word = rest.substr(0, size), after = rest.substr(size);
      const bool shortened = after.starts_with("'t") || after.starts_with("’t");
      tokens.push_back(word == "cannot" || (shortened && word.ends_with('n')) ? "not" : word);
    } else if (rest.starts_with("²")) {
      tokens.emplace_back("2");
    } else if (rest.starts_with("...")) {
      size = 3;
    } else if (rest.starts_with("->") || rest.starts_with("=>")) {
      size = 2;
    } else if (rest[0] == '-' && at > 0 && is_word_character(text[at - 1]) && is_letter(next)) {
      // A hyphen, not a minus.
    } else if (const std::size_t symbol = operator_size(rest); symbol > 0) {
      size = symbol;
      tokens.push_back(rest.substr(0, size));
    } else if (contains(".!?", rest.substr(0, 1)) && (next == ' ' || next == '\n')) {
      tokens.emplace_back(".");
    }
    at += size;
  }
  return tokens;
}

Word word_of(std::string_view token) {
  return token == "." ? sentence_end : std::hash<std::string>{}(stem_of(token));
}

const WordSet WordSet::none;

WordSet::WordSet(std::string_view text) : WordSet(Text(lower(text)).words()) {}

WordSet::WordSet(std::vector<Word> words) : sorted_(std::move(words)) {
  std::ranges::sort(sorted_);
  sorted_.erase(std::unique(sorted_.begin(), sorted_.end()), sorted_.end());
  for (const Word word : sorted_) maybe_[word % maybe_.size()] = true;
}

bool WordSet::has(Word word) const {
  return maybe_[word % maybe_.size()] && std::ranges::binary_search(sorted_, word);
}

Text::Text(std::string_view text) {
  for (const std::string_view token : tokens_of(text)) words_.push_back(word_of(token));
  set_ = WordSet(words_);
}

bool Text::says(const Phrase& phrase, const WordSet& given) const {
  for (const std::vector<Word>& choices : phrase.parts) {
    if (std::ranges::none_of(choices, [this](Word word) { return set_.has(word); })) return false;
  }
  for (std::size_t at = 0; at < words_.size(); ++at) {
    if (continues(phrase, 0, at, given, phrase.is_quotation)) return true;
  }
  return false;
}

bool Text::continues(const Phrase& phrase, std::size_t part, std::size_t at, const WordSet& given,
                     bool has_own_word) const {
  if (std::ranges::count(phrase.parts[part], words_[at]) == 0) return false;
  has_own_word = has_own_word || !given.has(words_[at]);
  if (part + 1 == phrase.parts.size()) return has_own_word;
  const std::size_t end = std::min(words_.size(), at + 2 + (phrase.is_quotation ? 0 : widest_gap));
  for (std::size_t next = at + 1; next < end && words_[next] != sentence_end; ++next) {
    if (continues(phrase, part + 1, next, given, has_own_word)) return true;
  }
  return false;
}

bool is_word_list(std::string_view text, const WordSet& code) {
  std::size_t run = 0, in_sentence = 0, terms = 0, small_words = 0, quoted = 0;
  const char* term_end = nullptr;
  for (const std::string_view token : tokens_of(text)) {
    if (token == ".") {
      // Full stops between single terms do not make them sentences.
      if (std::exchange(in_sentence, 0) >= 3) run = 0;
      continue;
    }
    if (!is_letter(token[0]) || token == "and" || token == "or") continue;
    // "json.loads", "eval(text" and "attacker-controlled" are one term each.
    const bool joined = term_end != nullptr && token.data() == term_end + 1 &&
                        contains(".-(['", std::string_view(term_end, 1));
    term_end = token.data() + token.size();
    if (joined) continue;
    ++in_sentence;
    if (is_small_word(word_of(token))) {
      ++small_words;
      run = 0;
      continue;
    }
    if (code.has(word_of(token))) {
      ++quoted;
      continue;
    }
    ++terms;
    if (++run > longest_run_of_terms) return true;
  }
  const std::size_t commas = std::ranges::count(text, ',') < 4 ? 0 : own_commas(text, code);
  return (terms >= 16 && small_words * 8 < terms) ||
         (commas >= 4 && commas * 2 >= terms + small_words + quoted);
}

}  // namespace proctor::review
