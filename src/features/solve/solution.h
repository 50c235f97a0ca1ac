#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "features/solve/specs.h"

namespace proctor::solve {

constexpr Bytes largest_solution = 8_MiB;

/// The files that an agent is to write, the main one first. One that is missing is empty.
struct Solution {
  std::vector<File> files;

  /// Asks `read` for each file that the exercise names.
  static Solution read(const Spec& spec, const Language& language,
                       const std::function<std::string(const std::string& name)>& read);

  bool is_blank() const;
  std::size_t lines() const;
  std::string fingerprint() const;
};

/// The same for a text with a byte order mark or CRLF, as a checkout may give it those.
std::string fingerprint(std::string_view text);

}  // namespace proctor::solve
