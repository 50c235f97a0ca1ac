#include <cstdint>
#include <cstdlib>

#include "services/dataset/fence.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace proctor;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  for (const Language& language : {Language{"python", {".py"}}, Language{"java", {".java"}}}) {
    const auto code = fenced_code(text, language, {"f"});
    if (code && code->size() >= size) std::abort();
  }
  return 0;
}
