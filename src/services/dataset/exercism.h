#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/judge/tests.h"

namespace proctor {

/// The live cases of a file in the format of Exercism's `canonical-data.json`.
struct Exercise {
  struct Case {
    std::string name, property;
    Value input, expected;
    std::vector<std::string> scenarios;

    bool demands_error() const;
  };

  std::string slug, sha256;
  std::vector<Case> cases;

  /// In the order of first use; so are the parameters of each.
  std::vector<Signature> signatures() const;
};

/// Both throw InputError.
Exercise read_exercise(const std::string& canonical_data_path);
Exercise parse_exercise(std::string_view text, const std::string& path);

/// The cases at the positions `left_out` are not run, but still shape the signatures.
Tests exercise_tests(const Exercise& exercise, const Language& language,
                     std::optional<double> tolerance, const std::set<std::size_t>& left_out = {});

/// Why some cases are not a call and a comparison, so that a right solution may fail them.
std::vector<std::string> exercise_notes(const Exercise& exercise);

}  // namespace proctor
