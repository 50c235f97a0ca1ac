#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/sandbox/supervisor.h"
#include "core/value/value.h"

namespace proctor::static_review {

/// The ruff program, run in a sandbox. Any number of threads may use it.
class Ruff {
 public:
  /// Takes the ruff in `lib/proctor` beside this program, or else the first on PATH. Throws
  /// MissingToolchain.
  explicit Ruff(sandbox::Isolation isolation);

  const std::string& path() const { return path_; }
  std::string version();  ///< "ruff 0.17.8".

  /// Its JSON diagnostics for files whose names differ. Throws InputError for code that it cannot
  /// get through.
  Value check(std::vector<File> files, const std::string& select, const std::string& ignore);

  /// Its own account of each rule, as JSON.
  Value rules();

 private:
  sandbox::Finished run(std::vector<std::string> arguments, std::vector<File> files = {});

  std::string path_;
  sandbox::Isolation isolation_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<sandbox::Box>> idle_;
};

}  // namespace proctor::static_review
