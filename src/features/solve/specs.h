#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "services/dataset/exercism.h"

namespace proctor::solve {

constexpr std::string_view default_specs =
    "https://raw.githubusercontent.com/exercism/problem-specifications/main";
constexpr std::string_view cases_file = "canonical-data.json";

/// One exercise in a collection that is laid out like Exercism's problem-specifications.
struct Spec {
  std::string slug;
  std::string collection;  ///< A URL or an absolute path, from which it can be fetched again.
  std::string source;      ///< The exercise's own folder there.
  std::string cases_text;
  Exercise exercise;
};

/// Throws InputError unless it is lowercase words joined by hyphens.
void check_slug(std::string_view slug);

/// `collection` is a folder or a URL, of a checkout or of its `exercises`. These throw InputError,
/// and JudgeError for a server that does not answer.
Spec fetch_spec(const std::string& collection, const std::string& slug);
std::string fetch_instructions(const Spec& spec);

/// The files on this machine from which the cases could be read.
std::vector<std::string> secret_paths(const Spec& spec);

}  // namespace proctor::solve
