#pragma once

#include <string_view>

#include "core/base/fd.h"

namespace proctor {

/// The whole of a regular file that is not empty, to be read without a copy.
class Mapping {
 public:
  explicit Mapping(const Fd& file);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  std::string_view content() const { return content_; }

 private:
  std::string_view content_;
};

}  // namespace proctor
