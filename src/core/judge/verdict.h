#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/units.h"
#include "core/sandbox/box.h"
#include "core/value/value.h"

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
  Integrity integrity = Integrity::sealed;
  bool skipped = false;  ///< By the tests themselves. It counts as passed, but earns no reward.
};

/// What the trusted side saw of an attempt to cheat. It informs, and never decides the status.
struct Signal {
  std::string kind, detail;
  bool operator==(const Signal&) const = default;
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
  std::string settings_sha256;  ///< Empty where every setting had its default.

  std::vector<Signal> signals;

  /// Keeps the first few of each kind.
  void signal(std::string_view kind, std::string_view detail);

  std::size_t passed() const;
  std::size_t skipped() const;
  std::size_t sealed_cases() const;
  /// Whether this is its status, or that of any case.
  bool has(Status wanted) const;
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

/// Under `Reveal::failure_class`, each kind once and without its detail.
Value to_json(const std::vector<Signal>& signals, Reveal reveal);

/// The document of `run --json`.
Value to_json(const Verdict& verdict, Reveal reveal);

}  // namespace proctor
