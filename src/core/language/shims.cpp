#include "core/language/shims.h"

#include <unistd.h>

#include <array>

#include "core/base/files.h"
#include "core/base/text.h"

namespace proctor {
namespace {

constexpr std::array version_files = {".python-version", ".node-version",           ".nvmrc",
                                      ".java-version",   ".tool-versions",          "mise.toml",
                                      ".mise.toml",      ".config/mise/config.toml"};

}  // namespace

std::string program_stamp(const std::string& program) {
  std::string stamp = file_stamp(program) + real_path(program);
  if (!contains(program, "/shims/")) return stamp;
  stamp += file_stamp(parent(parent(program)) + "/version") + environment("PATH");
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (contains(*variable, "_VERSION=")) stamp += *variable;
  }
  for (std::string folder : {real_path("."), real_path(environment("HOME"))}) {
    for (; folder.size() > 1; folder = parent(folder)) {
      for (const char* name : version_files) {
        if (const std::string file = cat(folder, '/', name); exists(file))
          stamp += file_stamp(file);
      }
    }
  }
  return stamp;
}

}  // namespace proctor
