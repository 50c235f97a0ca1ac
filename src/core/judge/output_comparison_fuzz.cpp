#include <cstdlib>

#include "core/judge/output_comparison.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view both(data, size);
  const std::string_view output = both.substr(0, size / 2);
  const std::string_view answer = both.substr(size / 2);
  const bool differs = proctor::first_difference(output, answer, {}).has_value();
  if (differs != proctor::first_difference(answer, output, {}).has_value()) std::abort();
  // A tolerance only ever accepts more.
  if (proctor::first_difference(output, answer, 1e-6) && !differs) std::abort();
  if (proctor::first_different_word(answer, answer, 1e-6)) std::abort();
  return 0;
}
