#pragma once

#include "core/judge/judge.h"
#include "features/solve/solution.h"
#include "features/solve/withholding.h"

namespace proctor::solve {

struct Score {
  std::int64_t passed = 0, total = 0;

  bool operator==(const Score&) const = default;
  std::string text() const;  ///< "26/27".
  Value to_json() const;
  /// Nothing unless `passed` and `total` are both whole numbers.
  static std::optional<Score> from_json(const Value& object);
  static Score of(const Verdict& verdict);
};

struct Measurement {
  Verdict verdict;  ///< On every case.
  Score visible;    ///< On those that the agent saw.
};

/// Judges solutions of one exercise, alone and with only the language's standard library.
class Examiner {
 public:
  /// Throws MissingToolchain.
  Examiner(const Spec& spec, const Language& language, const Withheld& withheld,
           JudgeOptions options, const RunSettings& settings);

  Verdict judge_visible(const Solution& solution);
  Measurement measure(const Solution& solution);
  sandbox::Isolation isolation() { return judge_.isolation(); }

 private:
  Verdict judge(const Solution& solution, const Tests& tests);

  const Language& language_;
  RunSettings settings_;
  std::vector<File> support_;
  Tests all_;
  std::optional<Tests> visible_;  ///< Unset if that is all of them.
  Judge judge_;
};

/// A file of guest/solve.
std::string guest_file(std::string_view name);

/// The verdict as Boxline's runner prints one: `{exercise, total, passed, failed}`, with `error` in
/// place of `failed` if the solution did not load.
Value tests_summary(const Verdict& verdict, const std::string& slug);

}  // namespace proctor::solve
