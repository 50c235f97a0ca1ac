#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/files.h"

// Reads the files and folders that a command names into trees below one root, split by trust.
namespace proctor::request {

struct ProjectPaths {
  std::string solution;
  std::vector<std::string> tests, support;
  std::optional<std::string> reference;
  std::vector<std::string> secrets;  ///< Further files and folders that the solution may not have.
};

struct Project {
  std::vector<File> solution, tests, support, reference;
  std::vector<std::string> notes;  ///< On what was left out.
};

/// Throws InputError.
Project read_project(const ProjectPaths& paths);

/// One file, by its base name. Throws an InputError that calls it `role`.
File read_source(const std::string& path, std::string_view role);

}  // namespace proctor::request
