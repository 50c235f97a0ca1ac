#include "core/base/error.h"

#include <cerrno>
#include <cstring>

#include "core/base/text.h"

namespace proctor {

void throw_errno(std::string_view step) {
  const int code = errno;
  throw JudgeError(cat("cannot ", step, ": ", std::strerror(code)));
}

}  // namespace proctor
