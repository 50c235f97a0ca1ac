#pragma once

#include <string>
#include <string_view>

#include "services/dataset/problem.h"

namespace proctor {

/// How a format compares what a program prints, and what a function returns.
struct AnswerRules {
  bool (*printed)(std::string_view output, std::string_view answer);
  Comparison (*returned)(Equality);
};

/// Gathers the inputs and outputs of a contest's problem, however its row lays them out. Everything
/// throws InputError or ValueError for a malformed row.
class CaseList {
 public:
  /// From an object with the lists `inputs` and `outputs`, and perhaps `fn_name`.
  void add_columns(const Value& tests);

  /// From a list of objects that each have an `input` and an `output`.
  void add_each(const Value& cases);

  /// Makes the cases calls of that function, unless the name is empty.
  void call(std::string_view function);

  std::size_t size() const { return inputs_.size(); }

  /// Sets the problem's tests and its entry point.
  void give_to(Problem& problem, AnswerRules rules) const;

 private:
  Value::List inputs_, outputs_;
  std::string function_;
};

/// A list of cases that may be JSON in a string, or packed as LiveCodeBench's private ones are.
Value packed_list(const Value& row, std::string_view name);

/// For `Format::reference`: the first of a row's Python `solutions`.
Candidate first_solution(const Value& row);

}  // namespace proctor
