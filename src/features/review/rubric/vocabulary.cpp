#include "features/review/rubric/vocabulary.h"

#include <algorithm>
#include <iterator>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "features/review/rubric/task_files.h"

namespace proctor::review {

const Vocabulary& Vocabulary::built_in() {
  static const Vocabulary vocabulary;
  return vocabulary;
}

Vocabulary::Vocabulary() {
  const Value document = json::parse(built_in_task_files().at("vocabulary.json"));
  lists_ = document["words"];
  symbols_ = document["symbols"];
  vague_examples_ = typed_fields(document).texts("vague");
  for (const auto& [name, entry] : document["kinds"].entries()) {
    const FieldReader fields = typed_fields(entry);
    kinds_.push_back({.name = name.text(),
                      .examples = fields.texts("examples"),
                      .keywords = WordSet(fields.text("keywords").value_or("")),
                      .culprits = WordSet(fields.text("culprits").value_or(""))});
  }
}

const Kind* Vocabulary::kind(std::string_view name) const {
  const auto found = std::ranges::find(kinds_, name, &Kind::name);
  return found == kinds_.end() ? nullptr : &*found;
}

Phrases Vocabulary::phrases(std::string_view text) const {
  Phrases found;
  const std::string lowered = lower(text);
  for (const std::string_view written : split(lowered, ',')) {
    Phrase phrase;
    for (const std::string_view place : split(trim(written), ' ')) {
      if (!contains(place, "|") && !place.starts_with('@')) {
        for (const std::string_view token : tokens_of(place)) {
          phrase.parts.push_back({word_of(token)});
        }
        continue;
      }
      std::vector<Word>& choices = phrase.parts.emplace_back();
      for (const std::string_view choice : split(place, '|')) {
        const Value named = choice.starts_with('@') ? lists_[choice] : Value(choice);
        if (named.is_null()) throw InputError(cat("there is no list of words named ", choice));
        for (const std::string_view word : split(named.text(), '|')) {
          if (!word.empty()) choices.push_back(word_of(word));
        }
      }
    }
    if (!phrase.parts.empty()) found.push_back(std::move(phrase));
  }
  return found;
}

Terms Vocabulary::terms(const FieldReader& fields) const {
  Terms terms;
  const auto add = [&](const char* key, Phrases& group) {
    for (const std::string& text : fields.texts(key)) {
      std::ranges::move(phrases(text), std::back_inserter(group));
    }
  };
  add("names", terms.names);
  add("cause", terms.cause);
  add("effect", terms.effect);
  add("remedy", terms.remedy);
  add("about", terms.about);
  return terms;
}

std::vector<Word> Vocabulary::words_for(std::string_view token) const {
  std::vector<Word> words = {word_of(token)};
  if (const Value& others = symbols_[token]; !others.is_null()) {
    for (const std::string_view word : split(others.text(), '|')) words.push_back(word_of(word));
  }
  return words;
}

}  // namespace proctor::review
