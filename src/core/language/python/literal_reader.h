#pragma once

#include <optional>
#include <string>

#include "core/language/language.h"
#include "core/sandbox/process.h"

namespace proctor {

/// Asks tools/literal_file.py about one test file after another. It runs none of their code, so one
/// process serves them all: a fork for each would cost several times the reading.
class LiteralReader {
 public:
  explicit LiteralReader(Program program) : program_(std::move(program)) {}

  /// Null also for a file that is too much for the process.
  Value read(const File& tests, const std::string& module);

 private:
  Program program_;
  std::optional<sandbox::Process> process_;
};

}  // namespace proctor
