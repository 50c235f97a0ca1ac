#pragma once

#include "features/challenge/challenge.h"

namespace proctor::challenge {

/// Runs the public tests in a background process that keeps the language's compiler warm, and
/// starts that process if need be. It ends after `keep` without work; zero ends it now. Wherever it
/// cannot be used, the tests run in this process.
///
/// The background process is a fork of this one, so call this before starting any thread and
/// before opening the store: it must hold no withheld test.
Verdict test_warm(const Challenge& challenge, const std::string& code, const JudgeOptions& options,
                  const RunSettings& settings, const std::string& data_folder, Seconds keep);

}  // namespace proctor::challenge
