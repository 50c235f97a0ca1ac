#include <cstdint>
#include <string>

#include "services/dataset/braced_source.h"
#include "services/dataset/format.h"
#include "services/dataset/wrapped_program.h"

// As a problem, the bytes reach every format and the reader of Python's literals; as a solution,
// the scanners that put a source together.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace proctor;
  const std::string text(reinterpret_cast<const char*>(data), size);
  try {
    read_problem(text);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
  }
  wrapped_if_needed(text);
  braced_source({.prompt = "class A {\n int f(int n) {\n", .entry_point = "f"}, {text});
  braced_source({.prompt = text, .entry_point = last_function(text)}, {"int f() {}"});
  return 0;
}
