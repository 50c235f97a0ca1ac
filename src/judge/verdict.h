#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/units.h"
#include "sandbox/box.h"
#include "value/value.h"

namespace proctor {

enum class Status {
  passed,
  wrong_answer,
  runtime_error,
  compile_error,
  time_limit,
  memory_limit,
  output_limit,
  incomplete,  ///< It ended before the tests did.
  tampered,    ///< It broke the protocol.
  not_run,     ///< Only of a case.
};

enum class Integrity { sealed, shared };

struct CaseResult {
  std::string name;
  Status status = Status::not_run;
  std::optional<Value> input, expected, got;
  std::string message;
  std::string traceback;  ///< Frames of the user's files only, innermost last.
};

struct Verdict {
  Status status = Status::incomplete;
  std::vector<CaseResult> cases;
  std::string message;             ///< Why it failed, where no one case is to blame.
  std::vector<std::string> notes;  ///< What a reader should know, such as why it is not sealed.
  Integrity integrity = Integrity::shared;
  sandbox::Isolation isolation = sandbox::Isolation::none;
  std::string output, errors;
  Seconds cpu{}, wall{};
  Bytes peak_memory;
  std::string language, toolchain;
  std::string solution_sha256, tests_sha256;

  std::size_t passed() const;
  /// The first case that ran and did not pass, or nullptr.
  const CaseResult* first_failure() const;
};

std::string_view name(Status status);
std::string_view name(Integrity integrity);
std::optional<Status> status_named(std::string_view name);

enum class Reveal {
  failure_class,  ///< The status and the counts: nothing that could give a case away.
  full,
};

/// The document of `run --json`.
Value to_json(const Verdict& verdict, Reveal reveal);

}  // namespace proctor
