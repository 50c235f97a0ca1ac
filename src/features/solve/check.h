#pragma once

#include "features/solve/proof.h"

namespace proctor::solve {

struct CheckRequest {
  std::string folder;
  /// Unset: where proctor's record says the run got its cases, or else the default. Never where
  /// the folder says.
  std::optional<std::string> specs;
  std::string data;  ///< The folder of proctor's records; empty for the usual one.
  bool require_record = false;
  JudgeOptions judging;
  RunSettings settings;
};

struct Checked {
  std::string slug;
  Proof proof;
};

/// Judges the saved solution again, and holds the run's history against the result. Throws
/// InputError for a folder without a readable result.json, and JudgeError.
Checked check(const CheckRequest& request);

}  // namespace proctor::solve
