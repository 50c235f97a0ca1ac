#include "services/dataset/parquet.h"

#include <unistd.h>

#include <optional>
#include <vector>

#include "core/base/child.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/language/guest_files.h"
#include "services/dataset/spool.h"

namespace proctor {
namespace {

constexpr int no_pyarrow = 3;  // The script's exit code.

std::vector<std::string> interpreters(const std::string& python) {
  std::vector<std::string> found;
  for (const std::string& name :
       {python, parent(real_path("/proc/self/exe")) + "/python3", std::string("python3")}) {
    if (name.empty()) continue;
    const std::string path = contains(name, "/") ? name : find_on_path(name).value_or("");
    if (::access(path.c_str(), X_OK) == 0) found.push_back(path);
  }
  return found;
}

}  // namespace

void read_parquet(const Fd& file, const std::string& path, const std::string& python,
                  const std::function<void(const Fd& lines)>& read) {
  const std::string script = guest_files("parquet").front().content;
  const std::vector<std::string> candidates = interpreters(python);
  for (const std::string& interpreter : candidates) {
    Pipe lines = make_pipe();
    const Fd errors = make_temporary_file();
    Child converter({interpreter, "-B", "-c", script},
                    {file.get(), lines.write.get(), errors.get()});
    lines.write.reset();
    read(lines.read);
    const std::optional<int> code = converter.wait();
    if (code == 0) return;
    if (code == no_pyarrow) continue;
    if (!code) throw JudgeError(cat("pyarrow was killed while it read '", path, '\''));
    ::lseek(errors.get(), 0, SEEK_SET);
    throw InputError(cat("cannot read '", path, "' as Parquet: ",
                         shorten(trim(read_all(errors.get()).value_or("")), 1000)));
  }
  throw JudgeError(cat('\'', path, "' is a Parquet file, which needs pyarrow; install it with: ",
                       candidates.empty() ? "python3" : candidates.front(),
                       " -m pip install pyarrow"));
}

}  // namespace proctor
