#include "core/base/fd.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "core/base/error.h"

namespace proctor {

void Fd::reset(int fd) noexcept {
  if (fd_ >= 0) {
    const int cause = errno;
    ::close(fd_);
    errno = cause;
  }
  fd_ = fd;
}

Pipe make_pipe() {
  std::array<int, 2> ends{};
  must(::pipe2(ends.data(), O_CLOEXEC), "make a pipe");
  return {Fd(ends[0]), Fd(ends[1])};
}

std::pair<Fd, Fd> make_socket_pair() {
  std::array<int, 2> ends{};
  must(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "make a socket pair");
  return {Fd(ends[0]), Fd(ends[1])};
}

Fd make_sealed_file(std::string_view content) { return make_sealed_file(std::span(&content, 1)); }

Fd make_sealed_file(std::span<const std::string_view> parts) {
  Fd file(must(::memfd_create("input", MFD_CLOEXEC | MFD_ALLOW_SEALING), "make a memory file"));
  for (const std::string_view part : parts) {
    if (!write_all(file.get(), part)) throw_errno("fill a memory file");
  }
  must(::fcntl(file.get(), F_ADD_SEALS, F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_WRITE | F_SEAL_SEAL),
       "seal a memory file");
  must(::lseek(file.get(), 0, SEEK_SET), "rewind a memory file");
  return file;
}

bool write_all(int fd, std::string_view data) {
  while (!data.empty()) {
    const ssize_t written = ::write(fd, data.data(), data.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) return false;
    data.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

std::optional<std::string> read_all(int fd) {
  constexpr std::size_t most_reserved = 1 << 28;
  std::string content;
  std::array<char, 16384> chunk;
  while (true) {
    const ssize_t count = ::read(fd, chunk.data(), chunk.size());
    if (count == 0) return content;
    if (count > 0) {
      // Growing would copy a large file several times.
      if (struct stat status{}; content.size() == chunk.size() && ::fstat(fd, &status) == 0) {
        content.reserve(std::min(static_cast<std::size_t>(status.st_size), most_reserved));
      }
      content.append(chunk.data(), static_cast<std::size_t>(count));
    } else if (errno != EINTR) {
      return std::nullopt;
    }
  }
}

}  // namespace proctor
