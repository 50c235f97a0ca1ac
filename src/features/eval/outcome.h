#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/judge/verdict.h"

namespace proctor {

/// What a batch keeps of a verdict.
struct Outcome {
  std::optional<Status> status;  ///< Unset where the sample could not be judged.
  Integrity integrity = Integrity::shared;
  std::string result;  ///< "passed", "timed out", "failed: …" or "judge error: …".
  std::vector<Signal> signals;
  std::optional<bool> base_passed;  ///< Where the problem has base cases.
  std::optional<Seconds> wall;      ///< Unless it was resumed, or could not be judged.

  std::set<std::string> signal_kinds() const;
};

/// `base_cases` is that of the verdict's problem.
Outcome outcome_of(const Verdict& verdict, std::optional<std::size_t> base_cases);
Outcome judge_error(std::string_view cause);

bool is_outcome_field(std::string_view name);

/// A sample's line of JSON with the outcome's fields added, and a line feed.
std::string result_line(std::string_view sample, const Outcome& outcome);

/// From the fields of such a line, or of an answer under `reveal: summary`. Throws ValueError.
Outcome read_outcome(const Value& fields);

/// The outcome in such a line, or nothing if the line is not a result for that sample. Throws
/// ValueError.
std::optional<Outcome> outcome_in(const Value& result, std::string_view sample);

}  // namespace proctor
