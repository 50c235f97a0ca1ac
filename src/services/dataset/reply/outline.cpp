#include "services/dataset/reply/outline.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "core/base/text.h"
#include "services/dataset/fence.h"
#include "services/dataset/reply/mask.h"

namespace proctor::reply {
namespace {

using Words = std::vector<std::string_view>;

constexpr std::array<std::string_view, 11> defining_words = {
    "def",    "class",     "function", "fun",    "fn",    "func",
    "struct", "interface", "enum",     "object", "record"};
constexpr std::array<std::string_view, 11> words_before_a_call = {
    "return", "new", "else", "await", "throw", "if", "in", "not", "assert", "while", "match"};
constexpr std::array<std::string_view, 12> input_words = {
    "stdin", "Stdin", "cin",     "scanf",  "Scanner",      "BufferedReader",
    "fgets", "Scan",  "getchar", "readln", "readFileSync", "readLine"};
constexpr std::array<std::string_view, 5> output_words = {"stdout", "cout", "puts", "putchar",
                                                          "console"};

bool among(const auto& words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

bool is_name(std::string_view word) {
  return !word.empty() && is_name_character(word.front()) &&
         std::isdigit(static_cast<unsigned char>(word.front())) == 0;
}

// Names, and every other mark by itself.
Words words_of(std::string_view line) {
  Words words;
  for (std::size_t start = 0, end = 0; start < line.size(); start = end) {
    while (end < line.size() && is_name_character(line[end])) ++end;
    if (end == start) ++end;
    const std::string_view word = trim(line.substr(start, end - start));
    if (!word.empty()) words.push_back(word);
  }
  return words;
}

void read_line(std::string_view line, Outline& outline) {
  const Words words = words_of(line);
  const auto word = [&](std::size_t at) { return at < words.size() ? words[at] : ""; };
  if (word(0) == "from" || word(0) == "import") {
    outline.imported.insert(words.begin(), words.end());
    return;
  }
  const bool opens_body = contains(line, "{");
  const bool makes_function = contains(line, "=>") || among(words, "function");
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string_view before = word(at - 1), name = words[at], after = word(at + 1);
    if (!is_name(name)) continue;
    outline.returns = outline.returns || name == "return";
    outline.reads_input = outline.reads_input || among(input_words, name) ||
                          (name == "input" && after == "(") ||
                          (name == "open" && word(at + 2) == "0");
    outline.prints = outline.prints || contains(lower(name), "print") ||
                     lower(name).starts_with("write") || among(output_words, name);
    const bool follows_type =
        (is_name(before) && !among(words_before_a_call, before)) || before == ">" || before == "]";
    if (among(defining_words, before) || (follows_type && after == "(" && opens_body)) {
      outline.defined.emplace(name);
    } else if (before != "." && after == "=" && word(at + 2) != "=") {
      const bool is_function = word(at + 2) == "lambda" || (makes_function && at <= 2);
      (is_function ? outline.defined : outline.assigned).emplace(name);
    } else if (before != "." && (after == "(" || after == ".")) {
      outline.used.emplace(name);
    }
  }
}

}  // namespace

Outline::Outline(std::string_view code) {
  const std::string mask = masked(code);
  for (const std::string_view line : split(mask, '\n')) read_line(line, *this);
}

}  // namespace proctor::reply
