#include <cstdint>
#include <cstdlib>

#include "core/value/value.h"
#include "services/dataset/packed.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace proctor;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  try {
    const std::string_view text = pickled_text(bytes);
    if (text.begin() < bytes.begin() || text.end() > bytes.end()) std::abort();
  } catch (const ValueError&) {  // NOLINT(bugprone-empty-catch)
  }
  try {
    if (unpack_text(bytes, 64_KiB).size() > (64_KiB).count) std::abort();
  } catch (const ValueError&) {  // NOLINT(bugprone-empty-catch)
  }
  return 0;
}
