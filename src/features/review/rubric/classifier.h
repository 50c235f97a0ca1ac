#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "features/review/rubric/clues.h"
#include "features/review/rubric/vocabulary.h"

// A naive Bayes classifier over the kinds of defect, learnt at start-up from example sentences.
// A clue is evidence for a kind by how often that kind's examples have it, and by how few other
// kinds do. One telling word gives about 1; the evidence of a text is the sum over its clues.
namespace proctor::review {

/// What each clue says for one defect of one task.
struct Profile {
  const Kind* kind = nullptr;  ///< The one kind that is not its rival.
  std::unordered_map<Word, double> weights;

  double weight(Word key) const;
};

/// How well a text fits a profile, beside all else that it may mean.
struct Evidence {
  double own = 0;
  double unprompted = 0;  ///< The part of `own` that is neither the code's nor any complaint's.
  double vague = 0;       ///< For a complaint that would fit any line.
  double rival = 0;       ///< For the best other kind, which is `rival_kind`.
  const Kind* rival_kind = nullptr;
  double unexplained = 0;  ///< The weight of the clues that the profile does not have.
};

class Classifier {
 public:
  static const Classifier& built_in();

  /// Adds what a task says of its defect to the examples of `kind`. Without a kind, it takes the
  /// one that the sentences plainly speak of, if any.
  Profile learn(const Kind* kind, std::span<const std::string> sentences = {},
                const WordSet& keywords = WordSet::none, const WordSet& code = WordSet::none) const;

  Evidence weigh(const Clues& clues, const Profile& profile) const;

  /// The evidence for a third subject: for the best kind, in the clues that neither the profile
  /// nor the best of the other kinds explains.
  double digression(Clues clues, const Profile& profile) const;

 private:
  using Counts = std::unordered_map<Word, double>;
  struct Use {
    std::size_t kind;
    double weight;
  };

  Classifier();
  Counts weights_of(Counts counts) const;
  std::span<const Use> uses(Word key) const;
  Evidence best_rival(const Clues& clues, const Kind* own) const;

  const std::vector<Kind>& kinds_;
  std::vector<Counts> counts_;                       ///< By kind.
  std::unordered_map<Word, int> spread_;             ///< How many kinds have a clue.
  std::unordered_map<Word, std::vector<Use>> uses_;  ///< Which those are.
  Profile vague_;
};

}  // namespace proctor::review
