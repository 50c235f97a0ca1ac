#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/judge/tests.h"
#include "core/judge/verdict.h"
#include "core/language/language.h"

namespace proctor {

class Lane;

/// `JudgeOptions::idle_time` for a judge that serves requests.
constexpr Seconds serving_idle_time{60};

struct JudgeOptions {
  std::optional<sandbox::Isolation> isolation;  ///< Unset: the strongest that works, never `none`.
  ToolchainOptions toolchains;
  std::vector<std::string> hidden;    ///< The user's input files and folders.
  bool batch = false;                 ///< Many submissions follow, so warming up pays.
  std::size_t most_lanes = SIZE_MAX;  ///< That work at once. Further callers wait their turn.
  std::optional<Seconds> idle_time;   ///< After which an idle lane ends. Unset: with the judge.
};

/// Where a time limit comes from. The judge keeps to `timeout`; services/dataset/time_limits.h acts
/// on the others, and falls back to it.
enum class TimeSource { fixed, reference, row };

struct RunSettings {
  Seconds timeout{5};
  Bytes memory = 512_MiB;
  std::optional<Integrity> integrity;  ///< Unset: sealed wherever the tests allow it.
  bool fail_fast = false;
  bool describe_passed = true;  ///< Whether passing cases, too, keep their input and values.
  TimeSource time_source = TimeSource::fixed;
  bool memory_is_chosen = false;  ///< By the user, so that a row's own limit does not replace it.
  bool cold = false;              ///< Loads nothing ahead, which could count towards `memory`.
};

/// The one path to a verdict. Any number of threads may call it: each takes an idle lane (a set of
/// warm sandboxes) or starts a new one. A lane that fails is dropped, and its work tried once more.
class Judge {
 public:
  explicit Judge(JudgeOptions options);
  ~Judge();

  /// Throws InputError where the settings cannot be met, and JudgeError for a fault of proctor or
  /// the machine. Nothing that the submission does makes it throw.
  Verdict judge(const Submission& submission, const Tests& tests, const RunSettings& settings);

  /// Runs one of a language's trusted helpers in a sandbox, on `request`, and gives its answer.
  Value run_tool(const Language& language, std::string_view tool, const Value::Map& request);

  /// Lends a lane, to run a program for which no verdict is wanted. After a fault, `work` is called
  /// again with another.
  void with_lane(const std::function<void(Lane&)>& work);

  /// Throws MissingToolchain.
  const Toolchain& toolchain(const Language& language);

  /// The tier in use, found by running a job in it. Throws JudgeError where none works.
  sandbox::Isolation isolation();

  /// Empty unless the strongest tier was tried, and the machine does not allow it.
  std::string why_not_namespaces();

  /// How many lanes work and idle, and how many callers wait for one.
  struct Load {
    std::size_t busy, idle, waiting;
  };
  Load load() const;

  /// Is called with each verdict, on the thread that asked for it. Set it before judging.
  std::function<void(const Verdict&)> on_verdict;

 private:
  class Lanes;
  ToolchainOptions toolchain_options_;
  std::unique_ptr<Lanes> lanes_;
};

}  // namespace proctor
