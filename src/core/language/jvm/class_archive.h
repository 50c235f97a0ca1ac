#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/language/jvm/jdk.h"
#include "core/sandbox/box.h"
#include "core/value/value.h"

namespace proctor::jvm {

/// A compiler's or a test runner's classes, parsed ahead of time into a file in the cache folder
/// (the JVM's class-data sharing). It halves the time of a start, but takes as long to make as
/// several of those, so it is made only on a machine that keeps starting the program. Like the rest
/// of the cache, it is only ever a saving.
class ClassArchive {
 public:
  /// `jars` begin the program's class path. Of the archives with one `name`, the latest is kept.
  ClassArchive(const Jdk& jdk, std::vector<std::string> jars, std::string_view name);

  /// "" while there is none.
  std::string path() const;

  /// Counts a start without the archive, and makes it when that has become worth while.
  /// `rehearsal` is run with `request`; all that these decide is which classes go in.
  void count_start(const sandbox::BoxSpec& spec, sandbox::Job rehearsal,
                   const Value& request) const;

 private:
  void store(std::string_view content) const;

  const Jdk& jdk_;
  std::vector<std::string> jars_;
  std::string path_;
};

}  // namespace proctor::jvm
