#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace proctor {

/// Splits what comes from a pipe or a socket into lines.
class LineReader {
 public:
  explicit LineReader(int fd) : fd_(fd) {}

  /// Reads once, and visits each line that is now whole. False at the end of the input.
  bool read_some(const std::function<void(std::string_view)>& visit);

 private:
  int fd_;
  std::string unfinished_;
};

}  // namespace proctor
