#pragma once

#include "app/cli/judging_flags.h"
#include "services/dataset/prepared.h"
#include "services/dataset/problem_set.h"

namespace proctor::cli {

/// The flags of the commands that work through a data set. The readers throw InputError.
struct BatchFlags {
  void declare(Flags& flags);
  std::size_t job_count() const;
  PrepareOptions preparation() const;

  /// Also refuses a path that is missing, before anything slow is read.
  ProblemSetOptions reading() const;

  /// For a batch, with the problems out of the sandbox's sight.
  JudgeOptions options() const;

  std::vector<std::string> problems;
  std::optional<std::string> format, jobs, tolerance;
  JudgingFlags judging;
};

/// A whole number from 1 to `most`. Throws an InputError that names the flag.
std::size_t parse_count(std::string_view flag, std::string_view text, std::size_t most);

/// The value of `--jobs`, or else the number of usable processors.
std::size_t parse_jobs(const std::optional<std::string>& text);

/// Hides a file or a folder from solutions; a pipe or a device needs no hiding.
void hide(JudgeOptions& options, const std::string& path);

/// "1 problem", "2 problems".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace proctor::cli
