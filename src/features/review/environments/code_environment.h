#pragma once

#include <mutex>

#include "features/review/environments/workshop.h"

namespace proctor::review {

/// An episode is one problem and one attempt. The reward is 1 if the sealed verdict is `passed`.
class CodeEnvironment : public Environment {
 public:
  explicit CodeEnvironment(Workshop& workshop) : workshop_(workshop) {}

  Transition reset(const Value& body) override;
  Transition step(const Value& body) override;
  Value state() override;

 private:
  struct Round {
    std::string id;
    std::shared_ptr<const PreparedProblem> problem;
    std::optional<double> reward;  ///< Set by the step.
  };

  Value begin(const Reset& reset);
  Value attempt(const std::shared_ptr<Round>& round, const Candidate& attempt);

  Workshop& workshop_;
  std::atomic<std::size_t> position_ = 0;
  std::mutex mutex_;
  std::shared_ptr<Round> round_;
};

}  // namespace proctor::review
