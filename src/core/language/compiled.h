#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/language/language.h"
#include "core/sandbox/supervisor.h"

// What the languages that need a compiler have in common.
namespace proctor::compiled {

constexpr Seconds compile_time{90};
constexpr Bytes compile_memory = 2048_MiB;

struct Source {
  std::string name;       ///< Differs from the others, and ends in the language's extension.
  std::string_view role;  ///< "solution", "support" or "tests".
  std::string_view text;

  Value::Map fields() const { return {{"name", name}, {"role", role}, {"text", text}}; }
};

/// The files of a build. They borrow their text from the request.
struct Inputs {
  Inputs(const BuildRequest& request, std::string_view source_extension);

  std::vector<Source> sources;  ///< The solution first, and any tests last.
  std::vector<File> data;       ///< Support files that are not code, for the working folder.
};

/// Deep enough for honest recursion, and small enough that a runaway one overflows it before it
/// runs out of memory.
Bytes stack_size(Bytes memory);

/// Why a compiler gave no answer on a submission.
CompileError gave_up(sandbox::Supervisor::Event event, const sandbox::Exit& exit,
                     std::string_view errors);

/// A driver that is compiled once for each toolchain, and then comes from the cache.
class Driver {
 public:
  /// `compile` must collect the compiled files. Throws JudgeError where it fails.
  const std::vector<File>& files(const std::string& key,
                                 const std::function<sandbox::Finished()>& compile) const;

 private:
  mutable std::mutex mutex_;
  mutable std::vector<File> files_;
};

}  // namespace proctor::compiled
