#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/judge/judge.h"
#include "features/challenge/suite.h"

namespace proctor::challenge {

constexpr Bytes largest_solution = 4_MiB;

/// All that the learner may see of a challenge.
struct Challenge {
  std::string id, title, statement;
  std::string author;  ///< Of the tests: "assistant", or whoever else wrote them.
  const Language* language = nullptr;
  std::string solution_file;
  Suite public_tests;
  std::vector<File> support;
  std::optional<double> tolerance, timeout;

  Submission submission(std::string code) const;
  /// `settings` with the challenge's own time limit, if it has one.
  RunSettings limited(RunSettings settings) const;
  Verdict test(Judge& judge, std::string code, const RunSettings& settings) const;

  /// The id, title, language and labels, for a listing.
  Value::Map heading() const;
  /// Those, the statement and the public examples.
  Value::Map to_json() const;

  Value pack() const;
  static Challenge unpack(const Value& packed);
};

/// Reads the learner's folder. Throws an InputError that says what is damaged.
Challenge read_folder(const std::string& folder);

/// Only its id, which is all that a submission takes from the folder besides the solution.
std::string read_id(const std::string& folder);

std::string read_solution(const std::string& folder, const Challenge& challenge);

/// The files of a new folder. Throws InputError if two would have the same name.
std::vector<File> folder_files(const Challenge& challenge, const std::string& starter);

}  // namespace proctor::challenge
