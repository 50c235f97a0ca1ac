#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/judge/verdict.h"

namespace proctor {

/// What a batch keeps of a verdict.
struct Outcome {
  std::optional<Status> status;  ///< Unset where the sample could not be judged.
  Integrity integrity = Integrity::shared;
  std::string result;           ///< "passed", "timed out", "failed: …" or "judge error: …".
  std::optional<Seconds> wall;  ///< Unless it was resumed, or could not be judged.
};

Outcome outcome_of(const Verdict& verdict);
Outcome judge_error(std::string_view cause);

bool is_outcome_field(std::string_view name);

/// A sample's line of JSON with the outcome's fields added, and a line feed.
std::string result_line(std::string_view sample, const Outcome& outcome);

/// The outcome in such a line, or nothing if the line is not a result for that sample.
std::optional<Outcome> outcome_in(const Value& result, std::string_view sample);

}  // namespace proctor
