#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/sandbox/box.h"

namespace proctor::native {

using Words = std::vector<std::string>;

void append(Words& to, const Words& more);

/// A command that leaves its products in `Workshop::out`.
struct Step {
  Words command;
  std::vector<File> files;
  Words environment;
};

struct Products {
  std::vector<File> files;
  std::optional<std::string> error;  ///< What the compiler said, if it failed.
  bool ran_away = false;             ///< It failed by passing a limit.
};

/// The box in which a lane compiles. It shows the toolchain and the shelf, and no test data.
class Workshop {
 public:
  static constexpr const char* out = ".proctor-out";

  Workshop(sandbox::BoxSpec spec, std::string toolchain_stamp);

  /// Starts a build, whose steps have `time` between them.
  void begin(Seconds time);

  Products run(Step step);

  /// The shelf's folder with the products of a trusted step. Throws JudgeError where that fails.
  std::string shelved(const Step& step);

  /// The same for a step that only saves time: nothing the first time that a machine asks, as one
  /// run alone would not repay it, and nothing where it fails.
  std::optional<std::string> shelved_if_repeated(const Step& step);

 private:
  sandbox::Box& box();
  std::string key_of(const Step& step) const;

  sandbox::BoxSpec spec_;
  std::string toolchain_stamp_;
  std::optional<sandbox::Box> box_;
  std::string shelf_identity_;
  Words entries_in_use_, failed_keys_;
  Seconds time_{}, spent_{};
};

/// One of the files in guest/native.
std::string driver_text(std::string_view name);

}  // namespace proctor::native
