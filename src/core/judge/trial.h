#pragma once

#include <string>

#include "core/judge/judge.h"
#include "core/sandbox/supervisor.h"

namespace proctor {

class Lane;

/// How a case or a run went wrong.
struct Failure {
  Status status;
  std::string message, traceback;
  std::optional<Value> input, expected, got;
  bool gave_up = false;  ///< It exited with an error, which no harness takes for a pass.

  /// From a driver's failure map, which may be hostile. Throws ValueError.
  static Failure read(const Value& reported);

  void blame(CaseResult& result) const;
  /// Whether an early end deserves the signal `exited`.
  bool feigns_success() const { return status == Status::incomplete && !gave_up; }
};

/// The judging of one submission on one lane: what the three kinds of tests have in common.
struct Trial {
  Lane& lane;
  const Language& language;
  const Submission& submission;
  const RunSettings& settings;
  Verdict verdict;

  /// Gives nothing after a compile error, which it records.
  std::optional<Program> build(Purpose purpose, const TestProgram* tests = nullptr);
  /// The two halves of `build`, for a caller that heeds `Unsealable`.
  Build try_build(Purpose purpose, const TestProgram* tests) const;
  std::optional<Program> accept(Build built);

  /// Stops the process, and adds its output and usage to the verdict. Gives the limit of its box
  /// that it passed, if any: that overrides whatever it reported.
  std::optional<Failure> finish(sandbox::Process& process, Seconds grace = Seconds(0.002));

  /// Why a stopped process gave `event` where a frame was due.
  Failure cut_short(sandbox::Supervisor::Event event, const sandbox::Process& process) const;

  /// A crash as the language's runtime described it, if a stopped process failed with one.
  std::optional<Failure> described_crash(const sandbox::Process& process) const;

  /// Records a failure that no one case is to blame for.
  void fail(const Failure& failure);

  /// Sets the status, where `fail` has not: that of the first failing case.
  Verdict conclude() &&;

  bool failed = false;
  bool held_others = false;             ///< Whether any of its programs did: see `Program`.
  std::string_view out_of_memory_text;  ///< Of the latest program that was built.
  std::vector<std::string_view> crash_marks;
};

Failure broke_protocol();

/// A value from a solution, cut down to a description where it is too large to keep.
Value for_report(const Value& value, std::size_t encoded_size);

}  // namespace proctor
