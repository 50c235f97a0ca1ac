#include "core/language/guest_files.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace proctor {
namespace {

struct Embedded {
  std::string_view folder, folder_digest, name, content;
};

constexpr Embedded embedded[] = {
#include "guest_files.inc"
};

}  // namespace

std::vector<File> guest_files(std::string_view folder) {
  std::vector<File> files;
  for (const Embedded& file : embedded) {
    if (file.folder == folder) files.push_back({std::string(file.name), std::string(file.content)});
  }
  return files;
}

std::string_view guest_digest(std::string_view folder) {
  for (const Embedded& file : embedded) {
    if (file.folder == folder) return file.folder_digest;
  }
  throw JudgeError(cat("no driver was built in for ", folder));
}

}  // namespace proctor
