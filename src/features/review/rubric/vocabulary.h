#pragma once

#include <map>
#include <string>
#include <vector>

#include "features/review/rubric/typed_fields.h"
#include "features/review/rubric/words.h"

namespace proctor::review {

using Phrases = std::vector<Phrase>;

/// The ways to speak of one defect. A text names it with one of `names`, or with phrases from two
/// of `cause`, `effect` and `remedy`.
struct Terms {
  Phrases names, cause, effect, remedy;
  Phrases about;           ///< Further words of its topic; see topics.h.
  Phrases contradictions;  ///< A text with one of these is a guess.
  Phrases rivals;          ///< And so is a text with three of these.
};

struct Kind {
  std::string name;
  std::string family;  ///< Kinds of one family are often named together.
  Terms terms;
};

/// The content of tasks/vocabulary.json.
class Vocabulary {
 public:
  static const Vocabulary& built_in();

  const std::vector<Kind>& kinds() const { return kinds_; }
  const Kind* kind(std::string_view name) const;

  /// Reads "sql injection, paste|format @query": commas part phrases, bars part the choices for one
  /// place, and @NAME stands for a list of words. Throws InputError.
  Phrases phrases(std::string_view text) const;

  /// Adds the phrases under "names", "cause", "effect", "remedy" and "about".
  void extend(Terms& terms, const FieldReader& fields) const;

  /// An operator, number or name, and the words for it, as the choices for one place of a phrase.
  std::vector<Word> words_for(std::string_view token) const;

 private:
  Vocabulary();

  Value lists_, symbols_;
  std::vector<Kind> kinds_;
};

}  // namespace proctor::review
