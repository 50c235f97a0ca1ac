#include "features/review/rubric/planted.h"

#include <algorithm>
#include <iterator>

#include "core/base/text.h"

namespace proctor::review {
namespace {

using Tokens = std::vector<std::string_view>;

constexpr const char* off_by_one = "off by one|1, one too, fencepost, boundary, by one";
constexpr const char* inversion = "invert|inverse|reverse|flip|opposite|backward|swap|negate";

bool among(std::string_view token, std::string_view choices) {
  return std::ranges::count(split(choices, ' '), token) > 0;
}

// What is left of two lines without the start and the end that they share.
struct Change {
  Change(Tokens right_line, Tokens wrong_line)
      : right(std::move(right_line)), wrong(std::move(wrong_line)) {
    while (!right.empty() && !wrong.empty() && right.back() == wrong.back()) {
      right.pop_back();
      wrong.pop_back();
    }
    const auto [right_end, wrong_end] = std::ranges::mismatch(right, wrong);
    right.erase(right.begin(), right_end);
    wrong.erase(wrong.begin(), wrong_end);
    const std::string_view was = right.empty() ? "" : right[0], is = wrong.empty() ? "" : wrong[0];
    const std::string_view either = is.empty() ? was : is;

    if (either.empty() || is == "pass") {
      subject = "statement";
    } else if (either[0] >= '0' && either[0] <= '9') {
      subject = "number";
      by_one = true;
    } else if (among(either, "< <= > >= == != not")) {
      subject = "condition";
      by_one = !was.empty() && !is.empty() && was[0] == is[0];
      inverted = !by_one;
    } else {
      inverted = among(either, "true false min max lower upper - + << >>") && was != "*";
      subject = among(either, "true false")         ? "value"
                : among(either, "and or")           ? "condition"
                : among(either, "break continue")   ? "statement"
                : either[0] >= 'a' && either != "|" ? "call"
                                                    : "operator";
    }
  }

  Tokens right, wrong;
  std::string_view subject;
  bool by_one = false, inverted = false;
};

std::string_view words_for_subject(std::string_view subject) {
  if (subject == "number") return "constant|literal|number|index|start|initial|bound|offset|range";
  if (subject == "condition") return "condition|comparison|compare|check|test|operator|logic";
  if (subject == "value") return "boolean|flag|return|result|value";
  return subject == "operator" ? "operator|operation|sign" : "function|method|call|statement";
}

void add(Phrases& group, std::string_view text) {
  std::ranges::move(Vocabulary::built_in().phrases(text), std::back_inserter(group));
}

// A token that the faulty line holds anyway only counts where it is offered as the correction.
void add_correction(Terms& terms, const Change& change, const WordSet& in_line) {
  const Vocabulary& vocabulary = Vocabulary::built_in();
  const Phrase cue = vocabulary.phrases("should|must|use|to|with|be|not|of|than|need|miss")[0];
  for (const std::string_view token : change.right) {
    for (const Word word : vocabulary.words_for(token)) {
      const bool fits_both = std::ranges::any_of(change.wrong, [&](std::string_view wrong) {
        return std::ranges::count(vocabulary.words_for(wrong), word) > 0;
      });
      if (fits_both) continue;
      const bool ordinary = in_line.has(word) || among(token, "and or not all any");
      Phrase& phrase =
          terms.remedy.emplace_back(ordinary && word == word_of(token) ? cue : Phrase{});
      phrase.parts.push_back({word});
    }
  }
  if (change.right.empty()) add(terms.remedy, "remove|drop|delete|stray|extra|spurious");
  if (change.by_one) add(terms.remedy, off_by_one);
  if (change.inverted) add(terms.remedy, inversion);
}

Terms terms_of(const Change& change, const WordSet& in_line, const WordSet& in_code) {
  const Vocabulary& vocabulary = Vocabulary::built_in();
  Terms terms;
  add(terms.cause, words_for_subject(change.subject));
  add(terms.cause, change.wrong.empty() ? "miss|lack|omit|without|forget|drop|need|should" : "");
  for (const std::string_view token : change.wrong) {
    terms.cause.push_back({{vocabulary.words_for(token)}});
  }
  add_correction(terms, change, in_line);
  // The corrected code says both at once: "should be <=".
  add(terms.cause, "should be|use|read, instead, rather than, replace, change to");

  if (change.inverted) add(terms.contradictions, "off by one|1");
  if (change.by_one) add(terms.contradictions, "invert|flip");
  for (const std::string_view symbol : split("< <= > >= == != + - * / // % min max", ' ')) {
    if (!in_code.has(word_of(symbol)) && std::ranges::count(change.right, symbol) == 0) {
      add(terms.rivals, symbol);
    }
  }
  return terms;
}

// "Off by one" and "backwards" say what the line should be. "Wrong operator" does not.
Profile profile_of(const Change& change) {
  if (!change.by_one && !change.inverted) return {};
  return Classifier::built_in().learn(
      Vocabulary::built_in().kind(change.by_one ? "off-by-one" : "inverted-condition"));
}

// The corrected line names the defect, unless it can be copied from the code.
void add_quotation(Terms& terms, std::string_view right, std::string_view code) {
  Phrase quotation{.is_quotation = true};
  for (const std::string_view token : tokens_of(right.substr(0, right.find(" #")))) {
    quotation.parts.push_back({word_of(token)});
  }
  if (!quotation.parts.empty() && !Text(lower(code)).says(quotation)) {
    terms.names.push_back(std::move(quotation));
  }
}

}  // namespace

Defect planted_defect(std::string_view code, std::int64_t line, std::string_view right,
                      std::string_view wrong) {
  const std::string right_text = lower(right), wrong_text = lower(wrong);
  const Change change(tokens_of(right_text), tokens_of(wrong_text));
  Terms terms = terms_of(change, WordSet(wrong), WordSet(code));
  add_quotation(terms, right_text, code);
  return {.severity = Severity::critical,
          .lines = {line},
          .hints = {"One line gives wrong results for some inputs.",
                    cat("Look at each ", change.subject, " in turn."),
                    cat("Read line ", line, " closely.")},
          .profile = profile_of(change),
          .terms = std::move(terms),
          .given = WordSet(wrong),
          .correction = std::string(right)};
}

}  // namespace proctor::review
