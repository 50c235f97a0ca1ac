#include "resident_code.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

// NOLINTBEGIN(performance-no-int-to-ptr): the loader gives addresses as numbers.
namespace {

constexpr std::uintptr_t huge_page = 2 << 20;

struct Span {
  std::uintptr_t begin, end;
};

// The read-only segments at the start of an object, as far as they adjoin.
Span constant_part(const dl_phdr_info& object) {
  const auto page = static_cast<std::uintptr_t>(::getpagesize());
  Span span{};
  for (int index = 0; index < object.dlpi_phnum; ++index) {
    const auto& segment = object.dlpi_phdr[index];
    if (segment.p_type != PT_LOAD) continue;
    if ((segment.p_flags & (PF_R | PF_W)) != PF_R) break;
    const std::uintptr_t begin = object.dlpi_addr + segment.p_vaddr;
    if (span.end == 0) span.begin = span.end = begin / page * page;
    if (begin / page * page > span.end) break;
    span.end = (begin + segment.p_memsz + page - 1) / page * page;
  }
  return span;
}

void replace_with_copy(Span span) {
  const std::size_t size = span.end - span.begin, room = size + huge_page;
  void* area = ::mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (area == MAP_FAILED) return;
  // At the same place within a huge page, so that the move splits none.
  const std::uintptr_t offset = (span.begin - reinterpret_cast<std::uintptr_t>(area)) % huge_page;
  char* copy = static_cast<char*>(area) + offset;
  void* original = reinterpret_cast<void*>(span.begin);
  ::madvise(copy, size, MADV_HUGEPAGE);
  std::memcpy(copy, original, size);
  if (::mprotect(copy, size, PROT_READ | PROT_EXEC) == 0) {
    ::mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, original);
  }
  ::munmap(area, room);
}

}  // namespace
// NOLINTEND(performance-no-int-to-ptr)

void make_code_resident(std::uintptr_t address) {
  const auto visit = [](dl_phdr_info* object, std::size_t, void* wanted) {
    const std::uintptr_t place = *static_cast<std::uintptr_t*>(wanted);
    const Span span = constant_part(*object);
    if (place < span.begin || place >= span.end) return 0;
    replace_with_copy(span);
    return 1;
  };
  ::dl_iterate_phdr(visit, &address);
}
