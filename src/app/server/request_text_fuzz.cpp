#include <cstdint>
#include <cstdlib>

#include "features/hosting/times.h"
#include "services/http/server/target.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace proctor::server;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  Request request;
  parse_target(text, request);
  for (const std::string_view segment : path_segments(request.path)) {
    if (segment.empty() || percent_decode(segment).size() > segment.size()) std::abort();
  }
  const auto time = proctor::hosting::from_iso(text);
  const bool has_four_digit_year = time >= 0 && time < proctor::hosting::from_iso("9999-01-01");
  if (has_four_digit_year && proctor::hosting::from_iso(proctor::hosting::to_iso(*time)) != time)
    std::abort();
  return 0;
}
