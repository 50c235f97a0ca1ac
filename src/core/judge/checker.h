#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/judge/jury.h"

namespace proctor {

/// The user's program that decides whether an output is right. Before it judges a solution, it is
/// tried on the stored answer and on rubbish. Each method throws JudgeError if it proves broken.
class Checker {
 public:
  Checker(Lane& lane, const IoTests& tests);

  /// Why it rejects the output, or nothing if it accepts.
  std::optional<std::string> objection(const IoTests::Case& test, const std::string& output);

  /// Call after the last case. Answers may be placeholders, so a checker that rejected them is
  /// refused only here, and only if it has still accepted nothing.
  void conclude() const;

 private:
  struct Record;
  std::shared_ptr<Record> examine(const IoTests& tests) const;
  Ruling rule(const IoTests::Case& test, std::string_view output) const;

  JuryProgram program_;
  CheckerStyle style_;
  std::shared_ptr<Record> record_;
  bool has_objected_ = false;
};

}  // namespace proctor
