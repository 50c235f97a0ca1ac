#pragma once

#include <map>
#include <string>
#include <vector>

#include "features/eval/samples.h"
#include "features/eval/tally.h"

namespace proctor {

/// The scores of `--group-by`: for each field, those of the samples that have each value.
class Groups {
 public:
  struct OfField {
    std::string field;
    std::vector<std::pair<std::string, const Scores*>> groups;  ///< Numbers in their order, first.
  };

  /// A field is the sample's or else its problem's, and dots lead into an object. Throws InputError
  /// for one that none of them has.
  Groups(const std::vector<std::string>& fields, const ProblemSet& problems,
         const Samples& samples);

  bool empty() const { return fields_.empty(); }

  /// A sample whose value is a list counts for each item.
  void add(const Sample& sample, const Outcome& outcome);

  std::vector<OfField> sorted() const;

 private:
  struct Field {
    std::string name;
    std::map<std::size_t, Value> of_problem;
    std::map<std::string, Scores> scores;
  };

  std::vector<Field> fields_;
};

}  // namespace proctor
