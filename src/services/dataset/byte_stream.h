#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/base/fd.h"
#include "core/base/units.h"

struct gzFile_s;

namespace proctor {

/// The bytes of a file or a pipe after decompression, with a look at those that come next.
/// Everything throws an InputError that names `path`.
class ByteStream {
 public:
  /// UTF-16 is turned into UTF-8 as a whole, and so may have at most `largest` bytes.
  ByteStream(const Fd& file, std::string path, Bytes largest);

  /// At least `size` bytes, unless the file ends first.
  std::string_view ahead(std::size_t size = 1);
  void skip(std::size_t size);

  /// Also skips byte order marks, which files that were joined have in the middle.
  void skip_blanks();

  /// Skips blanks, and then `mark` if it is next.
  bool accept(char mark);

  [[noreturn]] void refuse(std::string_view cause) const;

  std::size_t line = 1, column = 1;

 private:
  bool fill();

  std::string path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::string buffer_;
  std::size_t at_ = 0;
};

}  // namespace proctor
