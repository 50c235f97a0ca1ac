#pragma once

#include <functional>
#include <string>

#include "core/base/fd.h"

namespace proctor {

/// Has pyarrow turn a Parquet file into JSON Lines, which `read` takes from a pipe as they come.
/// pyarrow is looked for in `python`, in the environment that proctor is installed in, and in the
/// python3 on PATH. Throws JudgeError where none has it, and InputError for a damaged file.
void read_parquet(const Fd& file, const std::string& path, const std::string& python,
                  const std::function<void(const Fd& lines)>& read);

}  // namespace proctor
