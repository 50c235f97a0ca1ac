#pragma once

#include <string>
#include <vector>

#include "core/base/fd.h"

namespace proctor::report {

/// A file that is written after the work, and so is checked before it.
class OutputFile {
 public:
  /// Changes nothing yet. Throws InputError if it cannot be written, or is one of `inputs`.
  OutputFile(std::string_view flag, std::string path, const std::vector<std::string>& inputs);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// The first call replaces what the file had. Throws JudgeError.
  void write(std::string_view text);

 private:
  std::string path_;
  Fd file_;
  bool is_new_, written_ = false;
};

}  // namespace proctor::report
