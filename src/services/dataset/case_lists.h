#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "services/dataset/answer_rules.h"
#include "services/dataset/problem.h"

namespace proctor {

/// Gathers the inputs and outputs of a contest's problem, however its row lays them out. A field
/// that bears on the verdict is used or refused. Everything throws InputError or ValueError.
class CaseList {
 public:
  explicit CaseList(const Value& row);

  /// Takes a function's name or a checker from the row or a part of it.
  void heed(const Value& fields);

  /// From an object with the lists `inputs` and `outputs`.
  void add_columns(const Value& tests);

  /// From a list of objects that each have an `input` and an `output`.
  void add_each(const Value& cases);

  std::size_t size() const { return inputs_.size(); }

  /// Sets the problem's statement, its tests and its entry point.
  void give_to(Problem& problem, AnswerRules rules) const;

 private:
  void call(std::string_view function);
  void heed_kind(const std::string& kind);

  std::string statement_, function_;
  Value::List inputs_, outputs_;
  bool has_calls_ = false, has_streams_ = false;  ///< By what the cases say of themselves.
  bool asks_for_function_ = false;
  IoTests checking_;  ///< Only its checker.
};

/// A list of cases that may be JSON in a string, or packed as LiveCodeBench's private ones are.
Value packed_list(const Value& row, std::string_view name);

/// For `Format::reference`: the row's solution, or the first of several.
Candidate first_solution(const Value& row);

}  // namespace proctor
