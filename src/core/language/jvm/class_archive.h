#pragma once

#include <string>

#include "core/language/jvm/toolchain.h"

namespace proctor::jvm {

/// A compiler's classes, parsed ahead of time into a file in the cache folder (the JVM's class-data
/// sharing). It halves the time of a first compile, but takes as long to make as several of those,
/// so it is made only on a machine that keeps starting the compiler. Like the rest of the cache, it
/// is only ever a saving.
class ClassArchive {
 public:
  explicit ClassArchive(const JvmToolchain& toolchain);

  /// "" while there is none.
  std::string path() const;

  /// Counts a start without the archive, and makes it when that has become worth while.
  /// `request` is one that `server` compiles; all it decides is which classes go in.
  void count_start(const sandbox::BoxSpec& spec, sandbox::Job server, const Value& request) const;

 private:
  void store(std::string_view content) const;

  const JvmToolchain& toolchain_;
  std::string path_;
};

}  // namespace proctor::jvm
