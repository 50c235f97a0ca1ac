#include "features/review/rubric/task_files.h"

namespace proctor::review {
namespace {

struct TaskFile {
  std::string_view top_folder, digest, path, content;
};

constexpr TaskFile task_files[] = {
#include "task_files.inc"
};

}  // namespace

std::map<std::string_view, std::string_view> built_in_task_files() {
  std::map<std::string_view, std::string_view> files;
  for (const TaskFile& file : task_files) files.emplace(file.path, file.content);
  return files;
}

}  // namespace proctor::review
