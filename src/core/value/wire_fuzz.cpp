#include <cstdlib>

#include "core/base/text.h"
#include "core/value/equality.h"
#include "core/value/json.h"
#include "core/value/repr.h"
#include "core/value/wire.h"

// Everything that the judge does with a value from a solution.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace proctor;
  Value value;
  try {
    value = wire::decode({data, size});
  } catch (const ValueError&) {
    return 0;
  }
  const std::string bytes = wire::encode(value);
  if (wire::encode(wire::decode(bytes)) != bytes) std::abort();
  if (value.is_sequence() && value.items().size() >= 2) {
    if (equal(value.at(0), value.at(1)) != equal(value.at(1), value.at(0))) std::abort();
    equal(value.at(0), value.at(1), {.tuples_are_lists = true, .absolute_tolerance = 1e-6});
  }
  truthy(value);
  printable(repr(value, 100));
  json::parse(json::write(value));
  return 0;
}
