#pragma once

#include <string>
#include <vector>

#include "features/review/rubric/terms.h"
#include "features/review/rubric/typed_fields.h"

namespace proctor::review {

struct Kind {
  std::string name;
  std::vector<std::string> examples;  ///< Findings of this kind, in many voices.
  WordSet keywords;                   ///< Further words of its topic.
  WordSet culprits;                   ///< Such as "eval": to object to one is a whole finding.
};

/// The content of tasks/vocabulary.json.
class Vocabulary {
 public:
  static const Vocabulary& built_in();

  const std::vector<Kind>& kinds() const { return kinds_; }
  const Kind* kind(std::string_view name) const;
  /// Complaints that would fit any line.
  const std::vector<std::string>& vague_examples() const { return vague_examples_; }

  /// Reads "sql injection, paste|format @query": commas part phrases, bars part the choices for one
  /// place, and @NAME stands for a list of words. Throws InputError.
  Phrases phrases(std::string_view text) const;

  /// The phrases under "names", "cause", "effect", "remedy" and "about".
  Terms terms(const FieldReader& fields) const;

  /// An operator, number or name, and the words for it, as the choices for one place of a phrase.
  std::vector<Word> words_for(std::string_view token) const;

 private:
  Vocabulary();

  Value lists_, symbols_;
  std::vector<Kind> kinds_;
  std::vector<std::string> vague_examples_;
};

}  // namespace proctor::review
