#include "services/dataset/spool.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/error.h"
#include "core/base/files.h"

// Each text follows its length.
namespace proctor {

Fd make_temporary_file() {
  for (const std::string& folder : {environment("TMPDIR"), std::string("/tmp")}) {
    Fd file(::open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600));
    if (file) return file;
  }
  return Fd(must(::memfd_create("spool", MFD_CLOEXEC), "make a temporary file"));
}

Spool::Position Spool::append(std::string_view text) {
  const std::uint64_t size = text.size();
  if (!write_all(file_.get(), {reinterpret_cast<const char*>(&size), sizeof size}) ||
      !write_all(file_.get(), text)) {
    throw_errno("write a temporary file (TMPDIR chooses the folder)");
  }
  return std::exchange(end_, end_ + sizeof size + size);
}

std::string Spool::read(Position position) const {
  std::string text(size_at(position), '\0');
  read_bytes(text.data(), text.size(), position + sizeof(std::uint64_t));
  return text;
}

Spool::Position Spool::after(Position position) const {
  return position + sizeof(std::uint64_t) + size_at(position);
}

std::uint64_t Spool::size_at(Position position) const {
  std::uint64_t size = 0;
  read_bytes(&size, sizeof size, position);
  return size;
}

void Spool::read_bytes(void* into, std::size_t size, Position position) const {
  const ssize_t count = ::pread(file_.get(), into, size, static_cast<off_t>(position));
  if (count != static_cast<ssize_t>(size)) throw_errno("read a temporary file");
}

}  // namespace proctor
