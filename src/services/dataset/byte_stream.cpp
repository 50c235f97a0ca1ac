#include "services/dataset/byte_stream.h"

#include <fcntl.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "core/base/error.h"
#include "core/base/text.h"

namespace proctor {
namespace {

constexpr unsigned chunk_size = 1U << 16U;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

}  // namespace

ByteStream::ByteStream(const Fd& file, std::string path, Bytes largest)
    : path_(std::move(path)),
      file_(::gzdopen(must(::fcntl(file.get(), F_DUPFD_CLOEXEC, 0), "read " + path_), "rb"),
            ::gzclose) {
  if (!file_) throw_errno("read " + path_);
  const std::string_view start = ahead(2);
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    while (fill()) {
      if (buffer_.size() > largest.count) refuse("it is too large for UTF-16; save it as UTF-8");
    }
    buffer_ = without_bom(std::move(buffer_));
  }
}

std::string_view ByteStream::ahead(std::size_t size) {
  while (buffer_.size() - at_ < size && fill()) continue;
  return std::string_view(buffer_).substr(at_);
}

void ByteStream::skip(std::size_t size) {
  at_ += size;
  column += size;
}

void ByteStream::skip_blanks() {
  while (true) {
    const std::string_view next = ahead(3);
    if (next.starts_with(byte_order_mark)) {
      at_ += byte_order_mark.size();
    } else if (next.starts_with(' ') || next.starts_with('\t') || next.starts_with("\r\n")) {
      skip(1);
    } else if (next.starts_with('\n') || next.starts_with('\r')) {
      skip(1);
      ++line;
      column = 1;
    } else {
      return;
    }
  }
}

bool ByteStream::accept(char mark) {
  skip_blanks();
  const bool found = ahead().starts_with(mark);
  if (found) skip(1);
  return found;
}

void ByteStream::refuse(std::string_view cause) const {
  throw InputError(cat("cannot read '", path_, "': ", cause));
}

bool ByteStream::fill() {
  buffer_.erase(0, std::exchange(at_, 0));
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + chunk_size);
  const int count = ::gzread(file_.get(), &buffer_[kept], chunk_size);
  int error = Z_OK;
  ::gzerror(file_.get(), &error);
  if (error == Z_ERRNO) refuse(std::strerror(errno));
  if (error != Z_OK || count < 0) refuse("its gzip data is damaged or cut short");
  buffer_.resize(kept + static_cast<std::size_t>(count));
  return count > 0;
}

}  // namespace proctor
