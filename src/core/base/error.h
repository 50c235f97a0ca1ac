#pragma once

#include <stdexcept>
#include <string_view>

// Nothing that a submission does is an error: that is a verdict.
namespace proctor {

/// The user's arguments or files are wrong. Exit code 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// proctor could not judge: a missing toolchain, no isolation, a fault of its own. Exit code 3.
class JudgeError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws a JudgeError that names the step and the current errno.
[[noreturn]] void throw_errno(std::string_view step);

/// Passes on the result of a system call, unless it failed.
template <typename Result>
Result must(Result result, std::string_view step) {
  if (result < 0) throw_errno(step);
  return result;
}

}  // namespace proctor
