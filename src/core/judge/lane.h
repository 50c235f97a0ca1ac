#pragma once

#include <functional>
#include <map>
#include <memory>

#include "core/language/language.h"
#include "core/sandbox/folder_tree.h"

namespace proctor {

/// The warm sandboxes of one thread, each made when it is first needed.
class Lane {
 public:
  using ToolchainSource = std::function<const Toolchain&(const Language&)>;

  Lane(ToolchainSource toolchains, RuntimeOptions options);

  sandbox::Isolation isolation() const { return options_.box.isolation; }

  Runtime& runtime(const Language& language);

  /// Checkers read the answers, so they share no sandbox with solutions.
  Runtime& checker_runtime(const Language& language);

  /// Shows only the system's programs, and runs no solution.
  sandbox::Box& plain_box();

  /// For programs that are run without tests. `furnish` adds what they need, when it is made.
  sandbox::Box& program_box(const std::function<void(sandbox::BoxSpec&)>& furnish);

 private:
  using Runtimes = std::map<const Language*, std::unique_ptr<Runtime>>;
  Runtime& runtime_in(Runtimes& runtimes, const Language& language);

  sandbox::OwnedFolder meeting_place_;  ///< Outlasts the boxes, in case a keeper was killed.
  ToolchainSource toolchains_;
  RuntimeOptions options_;
  Runtimes runtimes_, checker_runtimes_;
  std::optional<sandbox::Box> plain_box_, program_box_;
};

}  // namespace proctor
