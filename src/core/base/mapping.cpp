#include "core/base/mapping.h"

#include <sys/mman.h>
#include <sys/stat.h>

#include "core/base/error.h"

namespace proctor {

Mapping::Mapping(const Fd& file) {
  struct stat status{};
  must(::fstat(file.get(), &status), "measure a file");
  const auto size = static_cast<std::size_t>(status.st_size);
  const void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file.get(), 0);
  if (start == MAP_FAILED) throw_errno("map a file");
  content_ = {static_cast<const char*>(start), size};
}

Mapping::~Mapping() { ::munmap(const_cast<char*>(content_.data()), content_.size()); }

}  // namespace proctor
