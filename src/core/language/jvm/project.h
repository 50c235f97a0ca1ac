#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/language/language.h"

namespace proctor::jvm {

/// The files of a build, sorted by what they are for. Maven's and Gradle's layouts are known by
/// their folders alone: no build script is read.
struct Project {
  /// `extension` is the language's. Kotlin's projects may hold Java too.
  Project(const BuildRequest& request, std::string_view extension);

  Value::List sources;    ///< For the compile server: the solution's first, the tests' last.
  Value::List reference;  ///< In the same form.
  std::vector<File> solution_data, support_data, test_data;
  std::vector<std::string> notes;
  std::string refusal;  ///< Why the solution is not compiled at all, if so.

  /// Whether sealed tests may work in one folder with the solution, since they name no data file
  /// that it could then read or rewrite.
  bool one_folder = true;
};

bool is_test_file(std::string_view path);

/// The folders, below the working one, whose files `data` offers as resources.
std::vector<std::string> resource_folders(const std::vector<File>& data);

}  // namespace proctor::jvm
