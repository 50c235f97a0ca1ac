#pragma once

#include <sys/types.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace proctor {

/// A trusted program that runs outside any sandbox, as the user would run it. It is killed if
/// nobody waits for it.
class Child {
 public:
  /// `streams` become its standard input, output and error. Throws JudgeError if it cannot start.
  Child(const std::vector<std::string>& command, const std::array<int, 3>& streams);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Its exit code; nothing if a signal ended it. Call it once.
  std::optional<int> wait();

 private:
  pid_t pid_ = 0;
};

}  // namespace proctor
