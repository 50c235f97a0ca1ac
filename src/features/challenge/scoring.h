#pragma once

#include "features/challenge/records.h"

namespace proctor::challenge {

/// The errors of this run never quote the withheld tests.
Verdict run_withheld(const Challenge& challenge, const Suite& withheld, Judge& judge,
                     std::string code, const RunSettings& settings);

/// Records the code and the confidence, and only then scores them, after any earlier attempt whose
/// scoring was cut short.
ScoredAttempt submit(const Challenge& challenge, const std::string& code, std::int64_t confidence,
                     Records& records, Judge& judge, const RunSettings& settings);

/// What has been revealed of an attempt. Each step adds to the one before.
struct Revelation {
  enum Step { count = 1, input, answer, everything };

  ScoredAttempt attempt;
  std::size_t passed = 0, total = 0;
  Verdict shown;  ///< Holds only what the step allows.
  std::string test_program;

  /// What the next step would add; "" after the last.
  std::string_view next() const;
  Value to_json() const;
};

/// One more step about the latest attempt. Throws InputError if there is none.
Revelation reveal_more(const Challenge& challenge, Records& records, Judge& judge);

/// The step that an attempt has reached, which must be at least the first.
Revelation revealed(const ScoredAttempt& attempt, Records& records);

}  // namespace proctor::challenge
