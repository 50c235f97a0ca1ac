#pragma once

#include <bitset>
#include <string>
#include <vector>

#include "features/review/rubric/action.h"
#include "features/review/rubric/classifier.h"
#include "features/review/rubric/terms.h"

// Decides which defect, if any, a finding's text names.
namespace proctor::review {

struct Defect {
  Severity severity = Severity::warning;
  std::vector<std::int64_t> lines;
  std::vector<std::string> hints;  ///< From vague to plain.
  Profile profile;
  Terms terms;
  WordSet given;           ///< Words that prove nothing alone, as the agent was shown them.
  std::string correction;  ///< The right line, if known. To quote it is not to copy code.
};

/// The answers for one piece of code.
class Rubric {
 public:
  static constexpr std::size_t most_defects = 32;
  using DefectSet = std::bitset<most_defects>;

  struct Reading {
    DefectSet named;  ///< Whatever line the finding points at.
    Word wording;     ///< The same for findings that differ only in numbers and quoted code.
    /// Another kind of defect than those of its line, if the text leans to one.
    const Kind* suggestion;
    /// Whether its line has a defect, and the text does not plainly speak of something else.
    bool may_be_right;
  };

  Rubric() = default;
  Rubric(std::string_view code, std::vector<Defect> defects);

  const std::vector<Defect>& defects() const { return defects_; }
  DefectSet defects_on(std::int64_t line) const;
  Reading read(const ReviewFinding& finding) const;

 private:
  std::string own_text(const ReviewFinding& finding) const;

  std::vector<Defect> defects_;
  std::vector<std::string> shown_;  ///< Lines of code and hints, in lower case.
  WordSet code_words_;
};

}  // namespace proctor::review
