#pragma once

#include "features/challenge/records.h"

namespace proctor::challenge {

/// A challenge that is about to be set.
struct Draft {
  Challenge challenge;
  Suite withheld;
  std::optional<std::string> starter;  ///< Unset: made from what the tests call.

  std::string starter_code() const;
};

struct Shipped {
  std::string name, title;
};

/// The challenges that are built into the program, the easiest first.
std::vector<Shipped> shipped();

// The functions below throw InputError.
Draft shipped_draft(std::string_view name, const Language& language);
/// From an Exercism exercise's folder. The same cases are withheld each time.
Draft exercise_draft(const std::string& folder, double withheld_fraction, const Language& language);
Draft make_draft(std::string statement, Suite public_tests, Suite withheld,
                 const Language& language);

/// Throws InputError unless the reference passes both sets of tests and the starter does not pass
/// the withheld ones. The message gives nothing of those away.
void verify(const Draft& draft, const File& reference, Judge& judge, const RunSettings& settings);

/// Throws InputError unless a challenge can be set in that folder.
void check_place(const std::string& folder, const Records& records);

/// Stores the challenge and writes the learner's folder.
Entry set_challenge(Draft draft, const std::string& folder, Records& records);

}  // namespace proctor::challenge
