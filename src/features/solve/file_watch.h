#pragma once

#include <string>
#include <vector>

#include "core/base/fd.h"

namespace proctor::solve {

/// Learns from the kernel whether files were opened for writing, replaced or moved, so that an
/// edit counts even if it is undone. Reading them, or changing their mode, does not count.
class FileWatch {
 public:
  /// Watches from now on.
  FileWatch(std::string folder, const std::vector<std::string>& names);

  /// Their names. Call it now and then, as the kernel keeps only so many events.
  std::vector<std::string> changed();

 private:
  struct Watched {
    std::string name, stamp;
    int watch = -1;
    bool changed = false;
  };

  void read_events();
  std::string stamp(const std::string& name) const;

  std::string folder_;
  Fd events_;
  int folder_watch_ = -1;
  bool missed_events_ = false;
  std::vector<Watched> files_;
};

}  // namespace proctor::solve
