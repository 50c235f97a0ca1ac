#include "core/base/lines.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <utility>

namespace proctor {

bool LineReader::read_some(const std::function<void(std::string_view)>& visit) {
  std::array<char, 65536> buffer;
  const ssize_t count = ::read(fd_, buffer.data(), buffer.size());
  if (count <= 0) return count < 0 && errno == EINTR;
  std::string_view rest(buffer.data(), static_cast<std::size_t>(count));
  for (std::size_t end = 0; (end = rest.find('\n')) != std::string_view::npos;) {
    unfinished_ += rest.substr(0, end);
    visit(std::exchange(unfinished_, {}));
    rest.remove_prefix(end + 1);
  }
  unfinished_ += rest;
  return true;
}

}  // namespace proctor
