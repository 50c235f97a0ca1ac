#include <cstdlib>

#include "core/value/json.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace proctor;
  Value value;
  try {
    value = json::parse({data, size});
  } catch (const json::SyntaxError&) {
    return 0;
  }
  const std::string text = json::write(value, json::Dialect::python);
  if (json::write(json::parse(text), json::Dialect::python) != text) std::abort();
  return 0;
}
