#include "core/sandbox/folders.h"

#include "core/base/digest.h"
#include "core/base/text.h"

namespace proctor::sandbox {

std::string new_scratch_path() {
  const std::string base = real_path(environment("TMPDIR"));
  // Short, since the path of a Unix socket below it may have only 108 bytes.
  return cat(base.empty() ? real_path("/tmp") : base, "/proctor-", random_token().substr(0, 12));
}

Folders plan_folders(const BoxSpec& spec) {
  const bool namespaces = spec.isolation == Isolation::namespaces;
  const std::string home = namespaces ? namespace_home : new_scratch_path();
  Folders folders{home + "/work", home + "/drivers", namespaces ? "/tmp" : home + "/tmp"};
  if (spec.sharing != Sharing::none) {
    if (spec.meeting_place.empty()) throw JudgeError("a box that shares has no meeting place");
    folders.shared = cat(namespaces ? home : spec.meeting_place, '/', shared_folder_name);
  }
  return folders;
}

}  // namespace proctor::sandbox
