#pragma once

#include <string>
#include <string_view>

#include "core/judge/lane.h"
#include "core/judge/tests.h"
#include "core/sandbox/supervisor.h"

// The jury's programs: checkers and interactors. They know the answers and read hostile text, so
// each has a sandbox that no solution uses. docs/contests.md describes the styles.
namespace proctor {

/// What a program of the jury made of a solution's output.
struct Ruling {
  enum class Kind {
    accepted,
    rejected,
    crashed,  ///< Or passed one of its limits.
    broken,   ///< It gave up, or answered as its style does not allow.
  };
  Kind kind;
  std::string detail;   ///< What it said, or how it ended.
  std::string printed;  ///< Its standard output, trimmed.

  bool operator==(const Ruling&) const = default;
};

class JuryProgram {
 public:
  enum class Role { checker, interactor };

  /// Source in one of our languages, a script or an executable. Throws InputError if it does not
  /// compile.
  JuryProgram(Lane& lane, const IoTests& tests, Role role);

  /// What one run needs. An interactor's `output` is empty.
  struct Call {
    sandbox::Box& box;
    sandbox::Job job;
    std::string request;
  };
  Call call(const IoTests::Case& test, std::string_view output) const;

  /// Runs it with `output` as a solution's, on standard input too.
  sandbox::Finished run(const IoTests::Case& test, std::string_view output, Seconds limit) const;

  Ruling ruling(const sandbox::Finished& finished) const;

  /// What a testlib interactor wrote for the checker.
  static std::string transcript(const sandbox::Finished& finished);

  /// Covers the program and how it is called.
  std::string identity() const;

  /// Throws the JudgeError for a program that can judge no solution.
  [[noreturn]] void refuse(std::string_view fault) const;

 private:
  const IoTests& tests_;
  Role role_;
  const File& file_;
  Program program_;
};

/// Output that answers no problem.
constexpr std::string_view rubbish = "?rubbish! #%&\n";

}  // namespace proctor
