#include <cstdint>
#include <cstdlib>

#include "core/language/node/diagnostics.h"

// A solution chooses much of what tsc prints about it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string errors =
      proctor::node::read_diagnostics({reinterpret_cast<const char*>(data), size}).errors;
  // Nothing is added, and what was kept is kept again.
  if (errors.size() > size || proctor::node::read_diagnostics(errors).errors != errors)
    std::abort();
  return 0;
}
