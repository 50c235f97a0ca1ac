#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/judge/judge.h"

// What the judge does with the files of a run, whatever their language.
namespace proctor {

/// Of one file, that of its content; of several, one that also covers their names.
std::string digest_of(const File& main, const std::vector<File>& others);

/// `digest` itself where `more` is empty.
std::string covering(const std::string& digest, const Value::Map& more);

/// The files of a project that would take a trusted file's place.
struct Intruders {
  Submission rest;
  std::vector<std::string> changed;  ///< Those that are not a mere copy of the trusted file.
};
std::optional<Intruders> find_intruders(const Submission& submission, const Tests& tests);

/// Fills in the verdict's hashes.
void sign(Verdict& verdict, const Submission& submission, const Tests& tests,
          const RunSettings& settings, const ToolchainOptions& toolchains);

}  // namespace proctor
