#include "features/review/rubric/classifier.h"

#include <algorithm>
#include <cmath>

#include "core/base/text.h"

namespace proctor::review {
namespace {

// What a keyword and a task's own sentence count for, where a kind's example counts 1. In a task's
// sentence the code's names say little, since any finding on that code has them.
constexpr double keyword_count = 0.5, task_count = 1.5, quoted_count = 0.3;

// A clue that no example has is taken to come once in this many.
constexpr double rarity = 3000;
// A kind with few examples is not therefore sure of each of their words.
constexpr double least_total = 150;
constexpr double unit = 4;

constexpr double least_to_adopt = 2;
// A profile explains a clue to which it gives this much of the weight that any kind does.
constexpr double explaining_share = 0.6;

void add(std::unordered_map<Word, double>& counts, const Clues& clues, double times) {
  for (const Clue& clue : clues) counts[clue.key] += clue.weight * times;
}

void add(std::unordered_map<Word, double>& counts, const WordSet& keywords) {
  for (const Word word : keywords.words()) counts[word] += keyword_count;
}

}  // namespace

double Profile::weight(Word key) const {
  const auto found = weights.find(key);
  return found == weights.end() ? 0 : found->second;
}

const Classifier& Classifier::built_in() {
  static const Classifier classifier;
  return classifier;
}

Classifier::Classifier() : kinds_(Vocabulary::built_in().kinds()) {
  const auto count = [this](const std::vector<std::string>& examples, const WordSet& keywords) {
    Counts counts;
    for (const std::string& example : examples) add(counts, clues_in(Text(lower(example))), 1);
    add(counts, keywords);
    for (const auto& entry : counts) ++spread_[entry.first];
    return counts;
  };
  for (const Kind& kind : kinds_) counts_.push_back(count(kind.examples, kind.keywords));
  vague_.weights = weights_of(count(Vocabulary::built_in().vague_examples(), WordSet::none));
  for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
    for (const auto& [key, weight] : weights_of(counts_[kind]))
      uses_[key].push_back({kind, weight});
  }
}

Classifier::Counts Classifier::weights_of(Counts counts) const {
  double total = 0;
  for (const auto& entry : counts) total += entry.second;
  total = std::max(total, least_total);
  for (auto& [key, count] : counts) {
    const auto found = spread_.find(key);
    const int spread = found == spread_.end() ? 1 : found->second;
    count = std::log1p(count / total * rarity / spread) / unit;
  }
  return counts;
}

std::span<const Classifier::Use> Classifier::uses(Word key) const {
  const auto found = uses_.find(key);
  return found == uses_.end() ? std::span<const Use>() : found->second;
}

Profile Classifier::learn(const Kind* kind, std::span<const std::string> sentences,
                          const WordSet& keywords, const WordSet& code) const {
  if (kind == nullptr) {
    std::string all;
    for (const std::string& sentence : sentences) all += lower(sentence) + " . ";
    const Evidence likeliest = best_rival(clues_in(Text(all), code, quoted_count), nullptr);
    if (likeliest.rival >= least_to_adopt) kind = likeliest.rival_kind;
  }
  Counts counts = kind == nullptr ? Counts() : counts_[kind - kinds_.data()];
  for (const std::string& sentence : sentences) {
    add(counts, clues_in(Text(lower(sentence)), code, quoted_count), task_count);
  }
  add(counts, keywords);
  return {kind, weights_of(std::move(counts))};
}

Evidence Classifier::best_rival(const Clues& clues, const Kind* own) const {
  std::vector<double> sums(kinds_.size());
  for (const Clue& clue : clues) {
    for (const Use& use : uses(clue.key)) sums[use.kind] += clue.weight * use.weight;
  }
  if (own != nullptr) sums[own - kinds_.data()] = 0;
  const auto best = std::ranges::max_element(sums);
  return {.rival = *best, .rival_kind = &kinds_[best - sums.begin()]};
}

Evidence Classifier::weigh(const Clues& clues, const Profile& profile) const {
  Evidence evidence = best_rival(clues, profile.kind);
  for (const Clue& clue : clues) {
    const double own = clue.weight * profile.weight(clue.key);
    const double vague = clue.weight * vague_.weight(clue.key);
    evidence.own += own;
    evidence.vague += vague;
    if (own == 0) evidence.unexplained += clue.weight;
    if (clue.is_own && own > vague) evidence.unprompted += own;
  }
  return evidence;
}

double Classifier::digression(Clues clues, const Profile& profile) const {
  std::erase_if(clues, [&](const Clue& clue) {
    const double own = profile.weight(clue.key);
    return std::ranges::all_of(
        uses(clue.key), [&](const Use& use) { return own >= explaining_share * use.weight; });
  });
  const auto second =
      static_cast<std::size_t>(best_rival(clues, profile.kind).rival_kind - kinds_.data());
  std::erase_if(clues, [&](const Clue& clue) {
    return std::ranges::count(uses(clue.key), second, &Use::kind) > 0;
  });
  return best_rival(clues, profile.kind).rival;
}

}  // namespace proctor::review
