#pragma once

#include <optional>
#include <variant>

#include "core/language/language.h"
#include "core/sandbox/process.h"

namespace proctor::jvm {

/// A compiler that stays warm, in a box of its own. The other end is CompileServer.java.
class CompileServer {
 public:
  /// `archive` is the path of a ClassArchive, or "".
  CompileServer(sandbox::BoxSpec spec, sandbox::Job job, std::string archive);

  /// Gives the server's answer, or why there was none. Throws JudgeError if it cannot start.
  std::variant<Value, CompileError> ask(const Value& request);

 private:
  bool start();

  sandbox::Box box_;
  sandbox::Job job_;
  std::string archive_;
  std::optional<sandbox::Process> process_;
  int answered_ = 0;  ///< By this process.
};

}  // namespace proctor::jvm
