#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/base/error.h"
#include "core/value/value.h"

namespace proctor::review {

/// No task or problem has that id.
class UnknownTask : public InputError {
 public:
  using InputError::InputError;
};

/// The episode takes no more steps.
class EpisodeOver : public InputError {
 public:
  EpisodeOver() : InputError("step: the episode is done; reset to start another") {}
};

/// `{observation, reward, done}`, or the work that gives it where that has to wait for a sandbox.
struct Transition {
  Value result;
  std::function<Value()> later;

  Value wait() const { return later ? later() : result; }
};

struct Reset {
  std::optional<std::uint64_t> seed;
  std::string episode_id;  ///< Made up if none was given.
  std::optional<std::string> task_id;
};

/// Throws an InputError that names the field.
Reset read_reset(const Value& body);

/// One episode after another. Any number of threads may call it, and no call waits for anything.
/// After an exception (InputError, or JudgeError from `later`), the episode is as it was.
class Environment {
 public:
  virtual ~Environment() = default;
  virtual Transition reset(const Value& body) = 0;
  virtual Transition step(const Value& action) = 0;
  virtual Value state() = 0;
};

/// Spreads consecutive seeds, in the same way on every machine.
std::uint64_t scramble(std::uint64_t seed);

}  // namespace proctor::review
