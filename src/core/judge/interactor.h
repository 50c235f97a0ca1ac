#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/judge/jury.h"
#include "core/judge/trial.h"

namespace proctor {

/// The user's program that talks with a solution, each reading what the other prints. It is first
/// tried on rubbish. Each method throws JudgeError where the interactor is the one at fault.
class Interactor {
 public:
  Interactor(Lane& lane, const IoTests& tests);

  struct Outcome {
    std::optional<Failure> failure;
    std::string transcript;  ///< What a testlib interactor left for a checker.
  };
  Outcome converse(Trial& trial, const Program& solution, const IoTests::Case& test) const;

 private:
  struct Record;
  std::shared_ptr<Record> examine(const IoTests::Case& test) const;
  std::optional<Failure> failure_of(const Ruling& ruling, Bytes said) const;

  JuryProgram program_;
  std::shared_ptr<Record> record_;
};

}  // namespace proctor
