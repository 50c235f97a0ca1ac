#include <cstdint>
#include <cstdlib>

#include "services/dataset/fence.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace proctor;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const Language* named = language_in(text);
  const Language& language = named != nullptr ? *named : language_named("python");
  if (code_in(text, language, {"f"}).size() > size) std::abort();
  return 0;
}
