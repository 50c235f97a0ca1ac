#include "features/eval/report/output_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"

namespace proctor::report {

OutputFile::OutputFile(std::string_view flag, std::string path,
                       const std::vector<std::string>& inputs)
    : path_(std::move(path)), is_new_(!exists(path_)) {
  for (const std::string& input : inputs) {
    if (is_new_ || real_path(input) != real_path(path_) || input.empty()) continue;
    throw InputError(cat(flag, " would overwrite '", input, "'"));
  }
  try {
    make_folders(parent(path_));
    file_.reset(
        must(::open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666), "write " + path_));
  } catch (const JudgeError& error) {
    throw InputError(cat(flag, ": ", error.what()));
  }
}

OutputFile::~OutputFile() {
  if (is_new_ && !written_) ::unlink(path_.c_str());
}

void OutputFile::write(std::string_view text) {
  // A pipe cannot be truncated, and need not be.
  const bool ready =
      std::exchange(written_, true) || ::ftruncate(file_.get(), 0) == 0 || errno == EINVAL;
  if (!ready || !write_all(file_.get(), text)) throw_errno("write " + path_);
}

}  // namespace proctor::report
