#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/fd.h"

namespace proctor {

/// A file that has no name, under TMPDIR.
Fd make_temporary_file();

/// Texts set aside in a temporary file that has no name, so that they take no memory and nothing
/// is left behind. One thread appends; after that any number may read.
class Spool {
 public:
  using Position = std::uint64_t;  ///< The first text is at 0.

  Position append(std::string_view text);
  std::string read(Position position) const;
  /// Where the text that was appended next is.
  Position after(Position position) const;

 private:
  std::uint64_t size_at(Position position) const;
  void read_bytes(void* into, std::size_t size, Position position) const;

  Fd file_ = make_temporary_file();
  Position end_ = 0;
};

}  // namespace proctor
