#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace proctor {

/// Owns a file descriptor. Every descriptor is opened close-on-exec.
class Fd {
 public:
  Fd() = default;
  explicit Fd(int fd) noexcept : fd_(fd) {}
  Fd(Fd&& from) noexcept : fd_(std::exchange(from.fd_, -1)) {}
  Fd& operator=(Fd&& from) noexcept {
    reset(std::exchange(from.fd_, -1));
    return *this;
  }
  ~Fd() { reset(); }

  int get() const noexcept { return fd_; }
  explicit operator bool() const noexcept { return fd_ >= 0; }
  void reset(int fd = -1) noexcept;

 private:
  int fd_ = -1;
};

struct Pipe {
  Fd read, write;
};

Pipe make_pipe();
std::pair<Fd, Fd> make_socket_pair();

/// A regular file in memory that holds `content` and that nobody can change.
Fd make_sealed_file(std::string_view content);
Fd make_sealed_file(std::span<const std::string_view> parts);

/// On failure, these leave the cause in errno.
bool write_all(int fd, std::string_view data);
std::optional<std::string> read_all(int fd);

}  // namespace proctor
