#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/language/language.h"

namespace proctor::node {

/// The files of a build as one tree, in which nothing of the solution's takes a trusted file's
/// place.
struct Project {
  enum class Role { solution, support, tests };

  struct Member {
    std::string name;
    Role role;
    std::string text;

    bool operator==(const Member&) const = default;
  };

  /// `usual_extension` is given to a main file whose own is not one of code.
  Project(const BuildRequest& request, std::string_view usual_extension);

  const Member* find(std::string_view name) const;

  std::vector<Member> members;  ///< The solution's main file is the first.
  std::string first_test;       ///< Empty without a test program.
  std::vector<std::string> notes;
  std::vector<std::string> planted;  ///< Left out, since tests would import them for their own.
};

std::string_view name(Project::Role role);

}  // namespace proctor::node
