#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/dataset/problem.h"

namespace proctor::solve {

constexpr std::string_view default_specs =
    "https://raw.githubusercontent.com/exercism/problem-specifications/main";
constexpr std::string_view cases_file = "canonical-data.json";

/// One exercise of Exercism's problem-specifications, of a language track or of the polyglot
/// benchmark.
struct Spec {
  std::string slug;
  std::string collection;  ///< A URL or an absolute path, from which it can be fetched again.
  std::string source;      ///< The exercise's own folder there.
  std::string cases_text;  ///< Of a project, all of its tests.
  Exercise exercise;
  std::optional<Problem> project;  ///< A track's exercise, in place of `exercise`.

  /// A project's own, or else `asked`, or else Python. Throws InputError for one that does not fit.
  const Language& language(const std::string& asked) const;
  /// What a project gives the agent to read, and not to change.
  std::vector<File> given_files() const;
};

/// Throws InputError unless it is lowercase words joined by hyphens, perhaps below a language.
void check_slug(std::string_view slug);

/// `collection` is a folder or a URL, of a checkout or of its `exercises`. These throw InputError,
/// and JudgeError for a server that does not answer.
Spec fetch_spec(const std::string& collection, const std::string& slug);
std::string fetch_instructions(const Spec& spec);

/// Those that have tests; of the polyglot benchmark, only those in `language`, unless it is empty.
std::vector<std::string> list_exercises(const std::string& collection, const std::string& language);

/// The files on this machine from which the cases could be read.
std::vector<std::string> secret_paths(const Spec& spec);

}  // namespace proctor::solve
