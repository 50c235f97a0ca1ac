#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/fd.h"
#include "core/base/files.h"

namespace proctor::sandbox {

/// Files for any number of boxes, packed once into a sealed file that their keepers inherit.
/// Sent with each box's settings, they would be copied often enough to slow its start.
class Drivers {
 public:
  struct Entry {
    std::string_view name, content;
  };

  Drivers() = default;
  explicit Drivers(const std::vector<Entry>& entries);
  explicit Drivers(const std::vector<File>& files);
  explicit Drivers(Fd packed) : packed_(std::make_shared<Fd>(std::move(packed))) {}

  /// The file, for the constructor in another process.
  std::shared_ptr<const Fd> packed() const;

  void write_to(const std::string& folder) const;

 private:
  std::shared_ptr<const Fd> packed_;
};

}  // namespace proctor::sandbox
