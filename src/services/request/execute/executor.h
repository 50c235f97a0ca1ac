#pragma once

#include <mutex>
#include <optional>
#include <set>

#include "core/judge/judge.h"
#include "core/sandbox/supervisor.h"
#include "services/shell/session.h"

// Runs a program and reports what it did. It is confined as a solution is, but nothing is judged.
namespace proctor::execute {

struct Order {
  Recipe recipe;
  std::string code, input;
  std::vector<std::string> arguments;
  std::vector<File> files;      ///< Beside the program.
  std::set<std::string> fetch;  ///< The files to bring back.
  Seconds compile_time{10}, run_time{10};
  Bytes memory;
};

struct Step {
  std::optional<int> code;  ///< Minus the signal that ended it; unset if it ran out of time.
  Seconds wall{}, cpu{};
  std::string output, errors;
};

struct Report {
  std::optional<Step> compile, run;
  std::vector<File> files;
};

/// Any number of threads may use one.
class Executor {
 public:
  /// `python` is as for `--python`.
  Executor(Judge& judge, std::string python) : judge_(judge), python_(std::move(python)) {}

  /// Throws JudgeError, also for a missing toolchain; nothing that the program does makes it throw.
  Report execute(const Order& order);

 private:
  Report execute_on(Lane& lane, const Order& order);
  sandbox::Box& box_of(Lane& lane);
  void require_toolchain(const Recipe& recipe);

  Judge& judge_;
  std::string python_;
  std::once_flag toolchains_found_;
  shell::Spec toolchains_;
  std::mutex mutex_;
  std::set<std::string_view> proven_;
};

}  // namespace proctor::execute
