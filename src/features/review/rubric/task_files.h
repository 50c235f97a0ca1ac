#pragma once

#include <map>
#include <string_view>

namespace proctor::review {

/// The content of each file below `tasks/`, by its path there. They are embedded at build time.
std::map<std::string_view, std::string_view> built_in_task_files();

}  // namespace proctor::review
